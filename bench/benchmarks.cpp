// Every benchmark, in the order in which they run.
#include "bench/benchmark.hpp"

#include <array>

namespace bw::bench {

#if BW_HAVE_CUDA
#define BW_WITH_CUDA(function) function
#else
#define BW_WITH_CUDA(function) [](const Context &) { require_gpu(); }
#endif

void cuda_kernels(const Context &context);
void cuda_sweep(const Context &context);
void cuda_stream(const Context &context);
void cuda_default(const Context &context);
void cuda_options(const Context &context);
void cuda_memory(const Context &context);
void cuda_nvdec(const Context &context);
void cuda_cpu_decode(const Context &context);
void cpu_mestimate(const Context &context);
void cpu_serial(const Context &context);
void cpu_sweep(const Context &context);
void cpu_threads(const Context &context);
void cpu_default(const Context &context);
void prediction(const Context &context);
void accuracy_sintel(const Context &context);
void accuracy_scenes(const Context &context);
void oilpaint_kernels(const Context &context);
void oilpaint_stream(const Context &context);
void oilpaint_opencv(const Context &context);
void oilpaint_serial(const Context &context);
void oilpaint_cpu(const Context &context);
void opencl_kernels(const Context &context);
void opencl_published(const Context &context);
void opencl_cpu(const Context &context);
void opencl_default(const Context &context);
void opencl_start(const Context &context);
void jpeg_nvjpeg_batch(const Context &context);
void jpeg_nvjpeg_single(const Context &context);
void jpeg_black(const Context &context);
void jpeg_schedules(const Context &context);
void jpeg_amdahl(const Context &context);
void jpeg_memory(const Context &context);

std::span<const Benchmark> benchmarks() {
    static constexpr auto kAll = std::to_array<Benchmark>({
        {"cuda/kernels", BW_WITH_CUDA(cuda_kernels)},
        {"cuda/sweep", BW_WITH_CUDA(cuda_sweep)},
        {"cuda/stream", BW_WITH_CUDA(cuda_stream)},
        {"cuda/default", BW_WITH_CUDA(cuda_default)},
        {"cuda/options", BW_WITH_CUDA(cuda_options)},
        {"cuda/memory", BW_WITH_CUDA(cuda_memory)},
        {"cuda/nvdec", cuda_nvdec},
        {"cuda/cpu-decode", cuda_cpu_decode},
        {"cpu/mestimate", cpu_mestimate},
        {"cpu/serial", cpu_serial},
        {"cpu/sweep", cpu_sweep},
        {"cpu/threads", cpu_threads},
        {"cpu/default", cpu_default},
        {"prediction", prediction},
        {"accuracy/sintel", accuracy_sintel},
        {"accuracy/scenes", accuracy_scenes},
        {"oilpaint/kernels", BW_WITH_CUDA(oilpaint_kernels)},
        {"oilpaint/stream", BW_WITH_CUDA(oilpaint_stream)},
        {"oilpaint/opencv", oilpaint_opencv},
        {"oilpaint/serial", oilpaint_serial},
        {"oilpaint/cpu", oilpaint_cpu},
        {"opencl/kernels", opencl_kernels},
        {"opencl/published", opencl_published},
        {"opencl/cpu", opencl_cpu},
        {"opencl/default", opencl_default},
        {"opencl/start", opencl_start},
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
