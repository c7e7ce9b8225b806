#include "cuda/context.hpp"

#include "base/fail.hpp"

#include <cuda.h>

namespace bw::cuda {
namespace {

// Found at run time, so that the library loads on a machine with no driver.
template <class Function>
Function *driver_function(const char *name) {
    void *address = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t error =
        cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr);
#else
    const cudaError_t error = cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, nullptr);
#endif
    if (error != cudaSuccess || !address)
        fail(BW_ERROR_UNAVAILABLE, "the NVIDIA driver has no {}", name);
    return reinterpret_cast<Function *>(address);
}

} // namespace

struct Driver {
    decltype(&cuCtxPushCurrent) push = driver_function<CUresult(CUcontext)>("cuCtxPushCurrent");
    decltype(&cuCtxPopCurrent) pop = driver_function<CUresult(CUcontext *)>("cuCtxPopCurrent");
    decltype(&cuDevicePrimaryCtxRetain) retain =
        driver_function<CUresult(CUcontext *, CUdevice)>("cuDevicePrimaryCtxRetain");
    decltype(&cuDevicePrimaryCtxRelease) release =
        driver_function<CUresult(CUdevice)>("cuDevicePrimaryCtxRelease");
};

void check(cudaError_t error, const char *action) {
    if (error == cudaSuccess)
        return;
    cudaGetLastError(); // Or the next launch would seem to have failed.
    fail(error == cudaErrorMemoryAllocation ? BW_ERROR_MEMORY : BW_ERROR_DEVICE,
         "CUDA failed to {}: {}", action, cudaGetErrorString(error));
}

int count_devices() {
    int driver_version = 0;
    if (cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version == 0)
        fail(BW_ERROR_UNAVAILABLE, "no NVIDIA driver is installed (libcuda.so.1 did not load)");

    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    cudaGetLastError();
    if (error == cudaErrorInsufficientDriver)
        fail(BW_ERROR_UNAVAILABLE, "the NVIDIA driver is for CUDA {}, and this build needs CUDA {}",
             driver_version / 1000, CUDART_VERSION / 1000);
    if (error != cudaSuccess || count == 0)
        fail(BW_ERROR_UNAVAILABLE, "the NVIDIA driver offers no GPU: {}",
             cudaGetErrorString(error));
    return count;
}

Context::Context(void *borrowed, int index)
    : handle_(static_cast<CUcontext>(borrowed)), index_(index) {
    const int count = count_devices();
    static const Driver functions;
    driver_ = &functions;
    if (borrowed) {
        if (functions.push(handle_) != CUDA_SUCCESS)
            fail(BW_ERROR_ARGUMENT, "cuda_context is not a live CUDA context");
        const cudaError_t error = cudaGetDevice(&index_);
        CUcontext popped = nullptr;
        functions.pop(&popped);
        check(error, "identify the caller's GPU");
        return;
    }
    if (index >= count)
        fail(BW_ERROR_UNAVAILABLE, "device={}: must be 0 to {}, the last CUDA GPU", index,
             count - 1);
    // The driver's results and the runtime's errors share their numbers.
    check(static_cast<cudaError_t>(functions.retain(&handle_, index)), "start the GPU");
    retained_ = true;
}

Context::~Context() {
    if (retained_)
        driver_->release(index_);
}

// If the push fails the driver is in trouble, and the call that follows reports it.
Context::Scope::Scope(const Context &context) noexcept
    : driver_(context.driver_), pushed_(driver_->push(context.handle_) == CUDA_SUCCESS) {}

Context::Scope::~Scope() {
    CUcontext popped = nullptr;
    if (pushed_)
        driver_->pop(&popped);
}

} // namespace bw::cuda
