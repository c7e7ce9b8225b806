// The card's packed-SAD peak, and the published search kernel.
#include "bench/peers/cuda.hpp"

#include "bench/launch_on.hpp"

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

__global__ void published_search(const __grid_constant__ me::PublishedPass pass) {
    __shared__ uint64_t leasts[me::kPublishedThreads];
    const int thread = static_cast<int>(threadIdx.x);
    leasts[thread] = least_published_key(&pass, static_cast<int>(blockIdx.x),
                                         static_cast<int>(blockIdx.y), thread);
    for (int half = me::kPublishedThreads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half)
            leasts[thread] = min_u64(leasts[thread], leasts[thread + half]);
    }
    if (thread == 0)
        pass.keys[blockIdx.y * gridDim.x + blockIdx.x] = leasts[0];
}

} // namespace

double queue_sad_peak(CUstream_st *stream, uint32_t *sink) {
    int device = 0;
    int multiprocessors = 0;
    cuda::check(cudaGetDevice(&device), "find the current GPU");
    cuda::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
                "count the multiprocessors");
    const int blocks = multiprocessors * kBlocksPerMultiprocessor;
    sad_peak<<<blocks, kThreads, 0, stream>>>(sink, 0x9e3779b9);
    return 4.0 * kChains * kLinks * kThreads * blocks;
}

void queue_published_search(Queue &queue, const me::PublishedPass &pass) {
    const Grid grid = published_grid(&pass);
    cuda::launch_on(queue, [&](cudaStream_t stream) {
        published_search<<<dim3(grid.columns, grid.rows), me::kPublishedThreads, 0, stream>>>(pass);
    });
}

} // namespace bw::bench::cuda_peers
