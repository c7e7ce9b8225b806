// Queues and events on CUDA.
#pragma once

#include "cuda/context.hpp"
#include "runtime/device.hpp"

namespace bw::cuda {

class Marker final : public Event {
public:
    explicit Marker(std::shared_ptr<const Context> context);
    ~Marker() override;

    [[nodiscard]] bool reached() const override;
    void wait() const override;
    [[nodiscard]] cudaEvent_t handle() const { return handle_; }

private:
    std::shared_ptr<const Context> context_;
    cudaEvent_t handle_ = nullptr;
};

class Stream final : public Queue {
public:
    // A new stream, which does not wait for the default one.
    explicit Stream(std::shared_ptr<const Context> context);
    // The caller's.
    Stream(std::shared_ptr<const Context> context, cudaStream_t borrowed);
    ~Stream() override;

    void copy(const Rows &rows) override;
    void fill(void *to, uint8_t value, std::size_t bytes) override;
    void record(Event &event) override;
    void follow(const Event &event) override;
    void finish() override;
    [[nodiscard]] GpuLimits gpu_limits() const override;

    [[nodiscard]] const Context &context() const { return *context_; }

    // Launches are held back until anything else is asked of the stream, and then go as one run.
    void hold(const void *kernel, const KernelShape &shape, std::span<const std::byte> parameter);
    // Sends what is held first. The context must be current.
    [[nodiscard]] cudaStream_t handle();

private:
    std::shared_ptr<const Context> context_;
    cudaStream_t handle_ = nullptr;
    bool owned_;
    std::mutex mutex_;
    LaunchRun held_;
};

} // namespace bw::cuda
