// The CUDA back end: a kernel for each packing.
#include "cuda/shared_memory.cuh"
#include "cuda/team.cuh"
#include "painterly/backends.hpp"
#include "painterly/strips.hpp"

#include <array>

namespace bw::paint::cuda {
namespace {

using namespace bw::cuda;

constexpr int kMaxStripThreads = kMaxCrew * kWarpSize;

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

// A crew of one is the common case, and as a constant it removes all that is shared out.
template <int kDeep, int kColours, int kWords, int kColumns, int kWeighted, bool kAlone>
__global__ void __launch_bounds__(kMaxStripThreads, 2)
    slide_strip_kernel(const __grid_constant__ SlidePass pass) {
    const Member member{static_cast<int>(threadIdx.x), kAlone ? 0 : static_cast<int>(threadIdx.y),
                        kAlone ? 1 : static_cast<int>(blockDim.y)};
    slide_strip(&pass, Packing{kDeep, kColours, kWords, kColumns, kWeighted}, member,
                shared_memory<uint32_t>(member.column), static_cast<int>(blockIdx.x),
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

Gpu describe(const Queue &queue) {
    const Context &context = context_of(queue);
    return {context.attribute(cudaDevAttrMultiProcessorCount),
            context.attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
            limits_of(queue, bin_pixels_kernel).shared_bytes};
}

void slide(Queue &queue, const Gpu &gpu, const Kernel &kernel, SlidePass pass) {
    const Strips strips = choose_strips(gpu, kernel.packing, pass);
    const Grid grid = cut_strips(gpu, kernel.packing, strips, pass);
    const std::size_t bytes = scratch_bytes(kernel.packing, pass.brush, strips.crew);
    launch(queue, strips.crew == 1 ? kernel.alone : kernel.in_crews,
           {dim3(grid.columns, grid.rows), dim3(kernel.packing.columns, strips.crew), bytes}, pass);
}

} // namespace

void paint(Queue &queue, const BinPass &bin, const Canvas &target, Brush brush) {
    launch_pass(queue, bin);
    const SlidePass pass{bin.binned, target, brush};
    const Gpu gpu = describe(queue);
    for (const std::size_t place : choose_packings(pass, gpu.scratch_each))
        slide(queue, gpu, kKernels[place], pass);
}

} // namespace bw::paint::cuda
