#include "cuda/context.hpp"

#include "base/fail.hpp"
#include "cuda/architecture.hpp"

#include <cuda.h>

#include <algorithm>

namespace bw::cuda {

void *driver_address(const char *name) {
    void *address = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t error =
        cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr);
#else
    const cudaError_t error = cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, nullptr);
#endif
    if (error != cudaSuccess || !address)
        fail(BW_ERROR_UNAVAILABLE, "the NVIDIA driver has no {}", name);
    return address;
}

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
    {
        const Scope scope(*this);
        graphs_.clear();
    }
    if (retained_)
        driver_->release(index_);
}

int Context::attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index_), "describe the GPU");
    return value;
}

void *Context::allocate(std::size_t bytes) const {
    const Scope scope(*this);
    void *data = nullptr;
    const cudaError_t error = cudaMalloc(&data, bytes);
    if (error == cudaErrorMemoryAllocation) {
        cudaDeviceProp properties{};
        std::size_t available = 0;
        std::size_t total = 0;
        cudaGetDeviceProperties(&properties, index_);
        cudaMemGetInfo(&available, &total);
        cudaGetLastError();
        fail(
            BW_ERROR_MEMORY,
            "out of GPU memory on {}: {:.1f} MB more are needed, and {:.1f} of {:.0f} MB are free; "
            "lower async_depth (or refs for motion, max_memory for JPEG), or use backend=cpu",
            properties.name, bytes / 1e6, available / 1e6, total / 1e6);
    }
    check(error, "allocate GPU memory");
    return data;
}

BlockLimits Context::load(const void *kernel) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = loaded_.find(kernel); found != loaded_.end())
        return found->second;

    const Scope scope(*this);
    require_room_for_code();
    cudaFuncAttributes code{};
    check(cudaFuncGetAttributes(&code, kernel), "load a kernel");
    return loaded_[kernel] = {code.maxThreadsPerBlock,
                              std::min(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                                       shared_bytes_of(code.ptxVersion))};
}

// The driver loads a kernel at its first use. If it finds no memory then, it never tries again: the
// kernel fails with "unknown error" for as long as the context lives. So we look first.
void Context::require_room_for_code() const {
    constexpr std::size_t kRoom = 16 << 20; // The driver takes 2 MB at a time.
    std::size_t available = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&available, &total), "measure the GPU's memory");
    // The last free megabytes may not be there to take, and a Jetson can find more than it reports.
    // Only an allocation tells, but to free it waits for the whole GPU.
    if (available < 8 * kRoom)
        check(cudaFree(allocate(kRoom)), "free GPU memory");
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
