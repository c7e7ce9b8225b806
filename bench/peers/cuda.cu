// The card's packed-SAD peak, and the published search kernel.
#include "bench/peers/cuda.hpp"

#include "cuda/context.hpp"
#include "me_core/passes/exhaustive.h"

namespace bw::bench::cuda_peers {
namespace {

constexpr int kThreads = 256;

constexpr int kChains = 8; // Independent sums, which hide the instruction's latency.
constexpr int kLinks = 4096;
constexpr int kBlocksPerMultiprocessor = 32;

__global__ void sad_peak(uint32_t *sink, uint32_t seed) {
    const uint32_t a = seed * (threadIdx.x + 1);
    const uint32_t b = ~a >> 3;
    uint32_t sums[kChains];
#pragma unroll
    for (int chain = 0; chain < kChains; ++chain)
        sums[chain] = a + chain;
#pragma unroll 16
    for (int link = 0; link < kLinks; ++link) {
#pragma unroll
        for (uint32_t &sum : sums)
            asm volatile("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    }
    uint32_t mixed = 0;
#pragma unroll
    for (const uint32_t sum : sums)
        mixed ^= sum;
    // Keeps the sums alive, at next to no traffic.
    if (mixed == seed)
        *sink = mixed;
}

static_assert(kPublishedRange <= me::kPlaneMargin, "it reads the planes without clamping");

__global__ void published_search(me::Plane current, me::Plane reference, int width, int height,
                                 uint64_t *keys) {
    constexpr int kSide = 2 * kPublishedRange + 1;
    const int left = static_cast<int>(blockIdx.x) * width;
    const int top = static_cast<int>(blockIdx.y) * height;
    const int thread = static_cast<int>(threadIdx.x);

    uint64_t least = UINT64_MAX;
    for (int candidate = thread; candidate < kSide * kSide; candidate += kThreads) {
        const int dx = candidate % kSide - kPublishedRange;
        const int dy = candidate / kSide - kPublishedRange;
        uint32_t sad = 0;
        for (int y = top; y < top + height; ++y) {
            const uint8_t *block = me::row8(current, y) + left;
            const uint8_t *moved = me::row8(reference, y + dy) + left + dx;
            for (int x = 0; x < width; ++x)
                sad += abs(block[x] - moved[x]);
        }
        least = min_u64(least, me::candidate_key(sad, me::candidate_rank(dx, dy, kPublishedRange)));
    }

    __shared__ uint64_t leasts[kThreads];
    leasts[thread] = least;
    for (int half = kThreads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half)
            leasts[thread] = min_u64(leasts[thread], leasts[thread + half]);
    }
    if (thread == 0)
        keys[blockIdx.y * gridDim.x + blockIdx.x] = leasts[0];
}

} // namespace

double queue_sad_peak(cudaStream_t stream, uint32_t *sink) {
    int device = 0;
    int multiprocessors = 0;
    cuda::check(cudaGetDevice(&device), "find the current GPU");
    cuda::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
                "count the multiprocessors");
    const int blocks = multiprocessors * kBlocksPerMultiprocessor;
    sad_peak<<<blocks, kThreads, 0, stream>>>(sink, 0x9e3779b9);
    return 4.0 * kChains * kLinks * kThreads * blocks;
}

void queue_published_search(cudaStream_t stream, me::Plane current, me::Plane reference, int width,
                            int height, uint64_t *keys) {
    const dim3 blocks(round_up(current.width, me::kCtuSize) / width,
                      round_up(current.height, me::kCtuSize) / height);
    published_search<<<blocks, kThreads, 0, stream>>>(current, reference, width, height, keys);
}

} // namespace bw::bench::cuda_peers
