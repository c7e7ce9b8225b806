// The CUDA back end: a kernel for each packing, and the choice of strips that fills a GPU.
#include "cuda/team.cuh"
#include "painterly/backends.hpp"
#include "painterly/passes/slide.h"

#include <algorithm>
#include <array>

namespace bw::paint::cuda {
namespace {

using namespace bw::cuda;

constexpr int kMaxStripThreads = kMaxCrew * kWarpSize;
constexpr int kReservedScratchBytes = 1024; // By CUDA, for each block.

__device__ inline void crew_sync(Member member) {
    if (member.crew > 1)
        __syncthreads();
}

// Nothing waits for its result, so a thread has many of these in flight.
__device__ inline void scratch_add(uint32_t *word, uint32_t value) {
    atomicAdd(word, value);
}

__device__ inline void scratch_max(uint32_t *word, uint32_t value) {
    atomicMax(word, value);
}

#include "painterly/passes/bin.inl"
#include "painterly/passes/slide.inl"

BW_DEFINE_CUDA_LAUNCHER(BinPass, bin_pixels, 32, NoScratch)

// Otherwise the assembler derives the address anew, from slow special registers, at every use.
__device__ inline uint32_t *kept_in_register(uint32_t *shared) {
    const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(shared));
    return static_cast<uint32_t *>(
        __cvta_shared_to_generic(__shfl_xor_sync(__activemask(), address, 0)));
}

// A crew of one is the common case, and as a constant it removes all that is shared out.
template <int kDeep, int kColours, int kWords, int kColumns, bool kAlone>
__global__ void __launch_bounds__(kMaxStripThreads, 2)
    slide_strip_kernel(const __grid_constant__ SlidePass pass) {
    extern __shared__ uint32_t scratch[];
    const Member member{static_cast<int>(threadIdx.x), kAlone ? 0 : static_cast<int>(threadIdx.y),
                        kAlone ? 1 : static_cast<int>(blockDim.y)};
    slide_strip(&pass, Packing{kDeep, kColours, kWords, kColumns}, member,
                kept_in_register(scratch + member.column), static_cast<int>(blockIdx.x),
                static_cast<int>(blockIdx.y));
}

struct Kernel {
    Packing packing;
    void (*alone)(SlidePass);
    void (*in_crews)(SlidePass);
};

#define BW_KERNEL_OF(...)                                                                          \
    Kernel{{__VA_ARGS__},                                                                          \
           slide_strip_kernel<__VA_ARGS__, true>,                                                  \
           slide_strip_kernel<__VA_ARGS__, false>},
const std::array kKernels{BW_PAINT_PACKINGS(BW_KERNEL_OF)};
#undef BW_KERNEL_OF

struct Gpu {
    int multiprocessors, blocks_each, scratch_each; // Scratch is in bytes.
};

Gpu current_gpu() {
    int device = 0;
    check(cudaGetDevice(&device), "find the current GPU");
    const auto attribute = [&](cudaDeviceAttr which) {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, device), "describe the GPU");
        return value;
    };
    return {attribute(cudaDevAttrMultiProcessorCount),
            attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
            attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

const Kernel &choose_kernel(const Gpu &gpu, const SlidePass &pass) {
    return *std::ranges::find_if(kKernels, [&](const Kernel &kernel) {
        return can_hold(kernel.packing, &pass) &&
               scratch_bytes(kernel.packing, pass.brush, 2) <= gpu.scratch_each;
    });
}

struct Strips {
    int each; // For each multiprocessor.
    int crew;
};

// The constants were fitted on an H100, over radii, levels and pictures from 360p to 4K.
Strips choose_strips(const Gpu &gpu, Packing packing, const SlidePass &pass) {
    constexpr int kWarpsWanted = 32;  // On each multiprocessor, to hide one another's waits.
    constexpr int kAccessesEach = 64; // In a row, for a member to be worth its synchronisation.
    const Brush brush = pass.brush;
    const int accesses =
        2 * (2 * brush.radius + 1) * packing.words + brush.levels * (brush.softness > 0 ? 2 : 1);
    const int largest_crew = clamp_int(accesses / kAccessesEach, 1, kMaxCrew);

    // A strip first counts 2 * radius rows that it does not paint, so it should be no shorter,
    // unless the GPU would stand idle.
    const int across = divide_up(pass.binned.width, packing.columns);
    const int rows_each = divide_up(across * pass.binned.height, gpu.multiprocessors);
    const int wanted = std::max(rows_each / (2 * brush.radius), kWarpsWanted / largest_crew);
    const int room =
        gpu.scratch_each / (scratch_bytes(packing, brush, largest_crew) + kReservedScratchBytes);
    const int each = std::max(std::min({wanted, room, gpu.blocks_each}), 1);
    return {each, clamp_int(kWarpsWanted / each, 1, largest_crew)};
}

void launch(cudaStream_t stream, const Gpu &gpu, const Kernel &kernel, Strips strips,
            SlidePass pass) {
    const int across = divide_up(pass.binned.width, kernel.packing.columns);
    const int down = std::max(strips.each * gpu.multiprocessors / across, 1);
    pass.strip_rows = divide_up(pass.binned.height, down);

    const auto function = strips.crew == 1 ? kernel.alone : kernel.in_crews;
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               gpu.scratch_each),
          "reserve shared memory");
    function<<<dim3(across, divide_up(pass.binned.height, pass.strip_rows)),
               dim3(kernel.packing.columns, strips.crew),
               scratch_bytes(kernel.packing, pass.brush, strips.crew), stream>>>(pass);
}

} // namespace

void paint(Queue &queue, const BinPass &bin, const Canvas &target, Brush brush) {
    launch_pass(queue, bin);
    launch_on(queue, [&](cudaStream_t stream) {
        const SlidePass pass{bin.binned, target, brush};
        const Gpu gpu = current_gpu();
        const Kernel &kernel = choose_kernel(gpu, pass);
        launch(stream, gpu, kernel, choose_strips(gpu, kernel.packing, pass), pass);
    });
}

} // namespace bw::paint::cuda
