// The device that takes work off the CPU, as any number of threads share it.
#pragma once

#include "runtime/batch.hpp"

namespace bw::jpeg {

class Accelerator {
public:
    // Its pool keeps no idle buffers beyond `most_bytes`.
    Accelerator(std::shared_ptr<Device> device, std::size_t most_bytes)
        : pool_(std::make_shared<BufferPool>(std::move(device), most_bytes)) {}

    [[nodiscard]] Device &device() const { return pool_->device(); }
    [[nodiscard]] const std::shared_ptr<BufferPool> &pool() const { return pool_; }

    // A queue that nobody else uses until its last owner lets go, which must be before this ends.
    [[nodiscard]] std::shared_ptr<Queue> lend_queue();
    // On such a queue, behind `after` unless that is null.
    [[nodiscard]] Batch open_batch(const Event *after = nullptr);

private:
    std::shared_ptr<BufferPool> pool_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<Queue>> queues_;
    std::vector<Queue *> idle_;
};

} // namespace bw::jpeg
