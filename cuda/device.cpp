#include "cuda/device.hpp"

#include "base/fail.hpp"
#include "cuda/probe.hpp"
#include "cuda/stream.hpp"

#include <cuda.h>
#include <dlfcn.h>

namespace bw::cuda {
namespace {

DeviceInfo describe(int index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "describe a GPU");
    int driver_version = 0;
    check(cudaDriverGetVersion(&driver_version), "describe the driver");
    const Probe found = probe(index);
    return {.backend = Backend::cuda,
            .index = index,
            .usable = found.error == cudaSuccess,
            .is_gpu = true,
            .memory_bytes = properties.totalGlobalMem,
            .name = properties.name,
            .detail = explain(found, 10 * properties.major + properties.minor, driver_version)};
}

class Gpu final : public Device {
public:
    Gpu(void *context, int index)
        : context_(std::make_shared<Context>(context, index)), info_(describe(context_->index())) {
        if (!info_.usable)
            fail(BW_ERROR_UNAVAILABLE, "{} has {}", info_.name, info_.detail);
    }

    [[nodiscard]] const DeviceInfo &info() const override { return info_; }

    void *allocate(Memory memory, std::size_t bytes) override {
        if (memory == Memory::device)
            return context_->allocate(bytes);
        const Context::Scope scope(*context_);
        void *data = nullptr;
        check(cudaHostAlloc(&data, bytes, cudaHostAllocPortable), "pin host memory");
        return data;
    }

    void free(Memory memory, void *data) noexcept override {
        const Context::Scope scope(*context_);
        if (memory == Memory::pinned)
            cudaFreeHost(data);
        else
            cudaFree(data);
    }

    std::shared_ptr<Queue> make_queue() override { return std::make_shared<Stream>(context_); }
    std::unique_ptr<Event> make_event() override { return std::make_unique<Marker>(context_); }

    // A kernel that touches memory it cannot reach ruins the whole context, so look first.
    std::shared_ptr<Queue> borrow_queue(void *stream, const void *data) override {
        const Context::Scope scope(*context_);
        cudaPointerAttributes pointer{};
        check(cudaPointerGetAttributes(&pointer, data), "look up the picture's memory");
        if (pointer.type == cudaMemoryTypeUnregistered)
            fail(BW_ERROR_ARGUMENT, "the picture claims BW_MEMORY_CUDA, but is in host memory");
        if (pointer.type == cudaMemoryTypeDevice && pointer.device != info_.index)
            fail(BW_ERROR_ARGUMENT, "the picture is on GPU {}, but the engine runs on GPU {}",
                 pointer.device, info_.index);
        return std::make_shared<Stream>(context_, static_cast<cudaStream_t>(stream));
    }

private:
    std::shared_ptr<const Context> context_;
    DeviceInfo info_;
};

} // namespace

bool gpu_is_present() {
    int driver_version = 0;
    int count = 0;
    const bool present = cudaDriverGetVersion(&driver_version) == cudaSuccess &&
                         driver_version > 0 && cudaGetDeviceCount(&count) != cudaErrorNoDevice;
    cudaGetLastError();
    return present;
}

bool gpu_is_started(int index) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return false;
    const auto get_state = reinterpret_cast<decltype(&cuDevicePrimaryCtxGetState)>(
        dlsym(driver, "cuDevicePrimaryCtxGetState"));
    unsigned flags = 0;
    int active = 0;
    const bool started = get_state && get_state(index, &flags, &active) == CUDA_SUCCESS && active;
    dlclose(driver);
    return started;
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices(count_devices());
    for (int index = 0; DeviceInfo &device : devices)
        device = describe(index++);
    return devices;
}

std::shared_ptr<Device> open_device(void *context, int index) {
    return std::make_shared<Gpu>(context, index);
}

} // namespace bw::cuda
