#include "cuda/probe.hpp"

#include "cuda/architecture.hpp"
#include "cuda/context.hpp"

#include <cuda.h>
#include <fmt/core.h>

namespace bw::cuda {
namespace {

std::string dotted(int architecture) {
    return fmt::format("{}.{}", architecture / 10, architecture % 10);
}

std::string cuda_name(int version) {
    return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

} // namespace

Probe probe(int index) {
    Probe found{};
#if CUDART_VERSION >= 12010
    cudaKernel_t kernel = nullptr;
    found.error = cudaGetKernel(&kernel, probe_kernel());
    if (found.error == cudaSuccess) {
        const auto attribute =
            driver_function<decltype(cuKernelGetAttribute)>("cuKernelGetAttribute");
        // The driver's results and the runtime's errors share their numbers.
        found.error = static_cast<cudaError_t>(
            attribute(&found.architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel, index));
    }
#else // CUDA 12.0 cannot ask without a context.
    const Context context(nullptr, index);
    const Context::Scope scope(context);
    cudaFuncAttributes attributes{};
    found.error = cudaFuncGetAttributes(&attributes, probe_kernel());
    found.architecture = attributes.ptxVersion;
#endif
    cudaGetLastError();
    return found;
}

std::string explain(const Probe &probe, int capability, int driver_version) {
    const std::string gpu = "compute capability " + dotted(capability);
    if (probe.error == cudaSuccess)
        return probe.architecture == capability
                   ? gpu
                   : gpu + ", with code for " + dotted(probe.architecture);
    if (capability < kTuring)
        return gpu + ", but blockwarp needs 7.5 (Turing) or later";
    if (probe.error == cudaErrorUnsupportedPtxVersion)
        return fmt::format(
            "{}, for which this build has only PTX of {}, too new for a driver of {}; "
            "update the driver, or build with BLOCKWARP_CUDA_ARCHITECTURES={}",
            gpu, cuda_name(CUDART_VERSION), cuda_name(driver_version), capability);
    return fmt::format("{}, but the driver cannot load this build's kernels: {}", gpu,
                       cudaGetErrorString(probe.error));
}

} // namespace bw::cuda
