// The CUDA back end: a kernel for each packing, and the choice of strips that fills a GPU.
#include "cuda/team.cuh"
#include "painterly/backends.hpp"
#include "painterly/passes/slide.h"

#include <algorithm>
#include <array>

namespace bw::paint::cuda {
namespace {

using namespace bw::cuda;

constexpr int kMaxStripThreads = 512;

__device__ inline void crew_sync(Member member) {
    if (member.crew > 1)
        __syncthreads();
}

// Nothing waits for its result, so a thread has many of these in flight.
__device__ inline void scratch_add(uint32_t *word, uint32_t value) {
    atomicAdd(word, value);
}

#include "painterly/passes/bin.inl"
#include "painterly/passes/slide.inl"

BW_DEFINE_CUDA_LAUNCHER(BinPass, bin_pixels, 32, NoScratch)

template <int kDeep, int kColours, int kWords, int kColumns>
__global__ void __launch_bounds__(kMaxStripThreads)
    slide_strip_kernel(const __grid_constant__ SlidePass pass) {
    extern __shared__ uint32_t scratch[];
    slide_strip(&pass, Packing{kDeep, kColours, kWords, kColumns},
                Member{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y),
                       static_cast<int>(blockDim.y)},
                scratch, static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y));
}

struct Kernel {
    Packing packing;
    void (*function)(SlidePass);
};

#define BW_KERNEL_OF(...) Kernel{{__VA_ARGS__}, slide_strip_kernel<__VA_ARGS__>},
const std::array kKernels{BW_PAINT_PACKINGS(BW_KERNEL_OF)};
#undef BW_KERNEL_OF

struct Gpu {
    int multiprocessors, threads_each, scratch_each; // Scratch is in bytes.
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
            attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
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

Strips choose_strips(const Gpu &gpu, Packing packing, const SlidePass &pass) {
    // A strip first counts 2 * radius rows that it does not paint, so it should be much taller.
    const int across = divide_up(pass.binned.width, packing.columns);
    const int rows_each = divide_up(across * pass.binned.height, gpu.multiprocessors);
    const int room = gpu.scratch_each / (scratch_bytes(packing, pass.brush, 2) + 1024);
    const int each = clamp_int(rows_each / (6 * pass.brush.radius), 1, clamp_int(room, 1, 16));
    int crew = std::min(1024 / each, kMaxStripThreads) / packing.columns;
    while (scratch_bytes(packing, pass.brush, crew) > gpu.scratch_each)
        --crew;
    return {each, crew};
}

void launch(cudaStream_t stream, const Gpu &gpu, const Kernel &kernel, Strips strips,
            SlidePass pass) {
    const int across = divide_up(pass.binned.width, kernel.packing.columns);
    const int down = std::max(strips.each * gpu.multiprocessors / across, 1);
    pass.strip_rows = divide_up(pass.binned.height, down);

    check(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               gpu.scratch_each),
          "reserve shared memory");
    kernel.function<<<dim3(across, divide_up(pass.binned.height, pass.strip_rows)),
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
