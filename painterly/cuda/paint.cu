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

void launch(cudaStream_t stream, const Gpu &gpu, const Kernel &kernel, Strips strips,
            SlidePass pass) {
    const Grid grid = cut_strips(gpu, kernel.packing, strips, pass);
    const auto function = strips.crew == 1 ? kernel.alone : kernel.in_crews;
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               gpu.scratch_each),
          "reserve shared memory");
    function<<<dim3(grid.columns, grid.rows), dim3(kernel.packing.columns, strips.crew),
               scratch_bytes(kernel.packing, pass.brush, strips.crew), stream>>>(pass);
}

} // namespace

void paint(Queue &queue, const BinPass &bin, const Canvas &target, Brush brush) {
    launch_pass(queue, bin);
    launch_on(queue, [&](cudaStream_t stream) {
        const SlidePass pass{bin.binned, target, brush};
        const Gpu gpu = current_gpu();
        for (const std::size_t place : choose_packings(pass, gpu.scratch_each)) {
            const Kernel &kernel = kKernels[place];
            launch(stream, gpu, kernel, choose_strips(gpu, kernel.packing, pass), pass);
        }
    });
}

} // namespace bw::paint::cuda
