// Every benchmark, in the order in which they run.
#include "bench/benchmark.hpp"

#include <array>

namespace bw::bench {

// Declares the function of another file where it is called, so that a benchmark is named once.
#define BW_CALL(function)                                                                          \
    [](const Context &context) {                                                                   \
        void function(const Context &);                                                            \
        function(context);                                                                         \
    }

#if BW_HAVE_CUDA
#define BW_WITH_CUDA(function) BW_CALL(function)
#else
#define BW_WITH_CUDA(function) [](const Context &) { require_gpu(); }
#endif

std::span<const Benchmark> benchmarks() {
    static constexpr auto kAll = std::to_array<Benchmark>({
        {"cuda/kernels", BW_WITH_CUDA(cuda_kernels)},
        {"cuda/sweep", BW_WITH_CUDA(cuda_sweep)},
        {"cuda/stream", BW_WITH_CUDA(cuda_stream)},
        {"cuda/default", BW_WITH_CUDA(cuda_default)},
        {"cuda/options", BW_WITH_CUDA(cuda_options)},
        {"cuda/flow", BW_WITH_CUDA(cuda_flow)},
        {"cuda/memory", BW_WITH_CUDA(cuda_memory)},
        {"filters/speed", BW_WITH_CUDA(cuda_filters)},
        {"filters/sweep", BW_WITH_CUDA(cuda_filters_sweep)},
        {"filters/memory", BW_WITH_CUDA(cuda_filters_memory)},
        {"cuda/nvdec", BW_CALL(cuda_nvdec)},
        {"cuda/commands", BW_CALL(cuda_commands)},
        {"cpu/mestimate", BW_CALL(cpu_mestimate)},
        {"cpu/serial", BW_CALL(cpu_serial)},
        {"cpu/sweep", BW_CALL(cpu_sweep)},
        {"cpu/threads", BW_CALL(cpu_threads)},
        {"cpu/default", BW_CALL(cpu_default)},
        {"cpu/flow", BW_CALL(cpu_flow)},
        {"prediction", BW_CALL(prediction)},
        {"accuracy/sintel", BW_CALL(accuracy_sintel)},
        {"accuracy/scenes", BW_CALL(accuracy_scenes)},
        {"accuracy/camera", BW_CALL(accuracy_camera)},
        {"oilpaint/kernels", BW_WITH_CUDA(oilpaint_kernels)},
        {"oilpaint/stream", BW_WITH_CUDA(oilpaint_stream)},
        {"oilpaint/opencv", BW_CALL(oilpaint_opencv)},
        {"oilpaint/serial", BW_CALL(oilpaint_serial)},
        {"oilpaint/cpu", BW_CALL(oilpaint_cpu)},
        {"opencl/kernels", BW_CALL(opencl_kernels)},
        {"opencl/published", BW_CALL(opencl_published)},
        {"opencl/cpu", BW_CALL(opencl_cpu)},
        {"opencl/default", BW_CALL(opencl_default)},
        {"opencl/share", BW_CALL(opencl_share)},
        {"opencl/start", BW_CALL(opencl_start)},
        {"jpeg/nvjpeg/batch", BW_WITH_CUDA(jpeg_nvjpeg_batch)},
        {"jpeg/nvjpeg/single", BW_WITH_CUDA(jpeg_nvjpeg_single)},
        {"jpeg/black", BW_WITH_CUDA(jpeg_black)},
        {"jpeg/schedules", BW_WITH_CUDA(jpeg_schedules)},
        {"jpeg/amdahl", BW_WITH_CUDA(jpeg_amdahl)},
        {"jpeg/memory", BW_WITH_CUDA(jpeg_memory)},
    });
    return kAll;
}

} // namespace bw::bench
