// A stand-in for an OpenCL device of any size, which runs nothing and reports each launch.
#pragma once

#include "opencl/launch.hpp"
#include "runtime/buffer_pool.hpp"

#include <functional>
#include <new>

namespace bw::test {

class Recorder final : public Device {
public:
    using Listener =
        std::function<void(const opencl::Launch &, const opencl::KernelQueue::PassWords &)>;

    static std::shared_ptr<BufferPool> open_pool(opencl::Limits limits, Listener listener) {
        return std::make_shared<BufferPool>(
            std::make_shared<Recorder>(limits, std::move(listener)));
    }

    Recorder(opencl::Limits limits, Listener listener)
        : queue_(std::make_shared<IdleQueue>(limits, std::move(listener))) {}

    [[nodiscard]] const DeviceInfo &info() const override { return info_; }
    void *allocate(Memory /*memory*/, std::size_t bytes) override {
        return operator new(bytes, kAlignment);
    }
    void free(Memory /*memory*/, void *data) noexcept override {
        operator delete(data, kAlignment);
    }
    std::shared_ptr<Queue> make_queue() override { return queue_; }
    std::unique_ptr<Event> make_event() override { return std::make_unique<Reached>(); }
    std::shared_ptr<Queue> borrow_queue(void * /*stream*/, const void * /*data*/) override {
        return queue_;
    }

private:
    static constexpr std::align_val_t kAlignment{64};

    struct Reached final : Event {
        [[nodiscard]] bool reached() const override { return true; }
        void wait() const override {}
    };

    class IdleQueue final : public opencl::KernelQueue {
    public:
        IdleQueue(opencl::Limits limits, Listener listener)
            : limits_(limits), listener_(std::move(listener)) {}

        [[nodiscard]] const opencl::Limits &limits() const override { return limits_; }
        void copy(const Rows & /*rows*/) override {}
        void fill(void * /*to*/, uint8_t /*value*/, std::size_t /*bytes*/) override {}
        void record(Event & /*event*/) override {}
        void follow(const Event & /*event*/) override {}
        void finish() override {}

    private:
        void launch_words(const opencl::Launch &what, const PassWords &pass) override {
            listener_(what, pass);
        }

        opencl::Limits limits_;
        Listener listener_;
    };

    DeviceInfo info_{.backend = Backend::opencl, .is_gpu = true};
    std::shared_ptr<Queue> queue_;
};

} // namespace bw::test
