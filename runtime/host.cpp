#include "runtime/host.hpp"

#include "base/fail.hpp"

#include <cstring>
#include <fstream>
#include <new>

namespace bw {
namespace {

constexpr std::align_val_t kHostAlignment{64};

std::string processor_name() {
    std::ifstream cpuinfo("/proc/cpuinfo");
    for (std::string line; std::getline(cpuinfo, line);)
        if (const auto colon = line.find(": ");
            line.starts_with("model name") && colon < line.size())
            return line.substr(colon + 2);
    return "CPU";
}

class HostEvent final : public Event {
public:
    [[nodiscard]] bool reached() const override { return true; }
    void wait() const override {}
};

class HostQueue final : public Queue {
public:
    explicit HostQueue(std::shared_ptr<const ThreadPool> threads) : threads_(std::move(threads)) {}

    void copy(const Rows &rows) override { copy_on_host(rows); }
    void fill(void *to, uint8_t value, std::size_t bytes) override {
        std::memset(to, value, bytes);
    }
    void record(Event & /*event*/) override {}
    void follow(const Event & /*event*/) override {}
    void finish() override {}

    [[nodiscard]] const ThreadPool &threads() const { return *threads_; }

private:
    std::shared_ptr<const ThreadPool> threads_;
};

class HostDevice final : public Device {
public:
    HostDevice(Backend backend, int threads, Interrupt interrupt)
        : threads_(std::make_shared<ThreadPool>(threads, interrupt)) {
        const int count = threads_->threads();
        info_ = {.backend = backend,
                 .name = processor_name(),
                 .detail = fmt::format("{} thread{}", count, count == 1 ? "" : "s")};
    }

    [[nodiscard]] const DeviceInfo &info() const override { return info_; }

    void *allocate(Memory /*memory*/, std::size_t bytes) override {
        void *data = ::operator new(bytes, kHostAlignment, std::nothrow);
        if (!data)
            fail(BW_ERROR_MEMORY, "out of memory: cannot allocate {:.1f} MB", bytes / 1e6);
        return data;
    }

    void free(Memory /*memory*/, void *data) noexcept override {
        ::operator delete(data, kHostAlignment);
    }

    std::shared_ptr<Queue> make_queue() override { return std::make_shared<HostQueue>(threads_); }
    std::unique_ptr<Event> make_event() override { return std::make_unique<HostEvent>(); }

    std::shared_ptr<Queue> borrow_queue(void * /*stream*/, const void * /*data*/) override {
        fail(BW_ERROR_ARGUMENT, "the picture is in CUDA memory, but the engine runs on the CPU: "
                                "use backend=cuda, or download the picture first");
    }

private:
    std::shared_ptr<const ThreadPool> threads_;
    DeviceInfo info_;
};

} // namespace

std::shared_ptr<Device> open_host_device(Backend backend, int threads, Interrupt interrupt) {
    return std::make_shared<HostDevice>(backend, backend == Backend::reference ? 1 : threads,
                                        interrupt);
}

const ThreadPool &threads_of(Queue &queue) {
    return dynamic_cast<HostQueue &>(queue).threads();
}

void copy_on_host(const Rows &rows) {
    for (int y = 0; y < rows.count; ++y)
        std::memcpy(static_cast<std::byte *>(rows.to) + y * rows.to_stride,
                    static_cast<const std::byte *>(rows.from) + y * rows.from_stride,
                    rows.row_bytes);
}

} // namespace bw
