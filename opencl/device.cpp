#include "opencl/device.hpp"

#include "base/fail.hpp"
#include "opencl/queue.hpp"

namespace bw::opencl {
namespace {

// As with CUDA's primary contexts: a context takes long to start, and goes with its last user.
std::shared_ptr<Context> context_of(const Hardware &hardware) {
    static std::mutex mutex;
    static std::map<cl_device_id, std::weak_ptr<Context>> started;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Context> context = started[hardware.device].lock();
    if (!context)
        started[hardware.device] = context = std::make_shared<Context>(hardware);
    return context;
}

class OpenClDevice final : public Device {
public:
    explicit OpenClDevice(const Hardware &hardware)
        : info_(hardware.info), context_(context_of(hardware)) {}

    [[nodiscard]] const DeviceInfo &info() const override { return info_; }

    void *allocate(Memory memory, std::size_t bytes) override {
        return context_->memory.allocate(memory, bytes);
    }

    void free(Memory /*memory*/, void *data) noexcept override { context_->memory.free(data); }

    std::shared_ptr<Queue> make_queue() override { return opencl::make_queue(context_); }
    std::unique_ptr<Event> make_event() override { return opencl::make_event(); }

    std::shared_ptr<Queue> borrow_queue(void * /*stream*/, const void * /*data*/) override {
        fail(BW_ERROR_ARGUMENT, "the picture is in CUDA memory, but the engine runs on OpenCL: "
                                "use backend=cuda, or download the picture first");
    }

private:
    DeviceInfo info_;
    std::shared_ptr<Context> context_;
};

} // namespace

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    for (const Hardware &hardware : find_hardware())
        devices.push_back(hardware.info);
    return devices;
}

int count_gpus() try {
    if (!may_have_gpu())
        return 0;
    return static_cast<int>(std::ranges::count(list_devices(), true, &DeviceInfo::is_gpu));
} catch (const Error &) {
    return 0;
}

std::shared_ptr<Device> open_device(int index, Kind kind) {
    if (kind == Kind::gpu && !may_have_gpu())
        fail(BW_ERROR_UNAVAILABLE, "there is no GPU's device file, such as /dev/dri");
    const std::vector<Hardware> found = find_hardware();
    if (index >= std::ssize(found))
        fail(BW_ERROR_UNAVAILABLE, "device={}: must be 0 to {}", index, found.size() - 1);
    const Hardware &hardware = found[index];
    if (kind == Kind::gpu && !hardware.info.is_gpu)
        fail(BW_ERROR_UNAVAILABLE, "{} is not a GPU", hardware.info.name);
    if (!hardware.info.usable)
        fail(BW_ERROR_UNAVAILABLE, "{} is not usable ({})", hardware.info.name,
             hardware.info.detail);
    return std::make_shared<OpenClDevice>(hardware);
}

} // namespace bw::opencl
