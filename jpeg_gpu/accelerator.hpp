// The device that takes work off the CPU, as any number of threads share it.
#pragma once

#include "runtime/batch.hpp"

namespace bw::jpeg {

class Accelerator {
public:
    // Its pool stays within `most_bytes` as long as no more than usable_bytes() are asked of it.
    Accelerator(std::shared_ptr<Device> device, std::size_t most_bytes)
        : pool_(std::make_shared<BufferPool>(std::move(device), most_bytes,
                                             most_bytes - usable_bytes(most_bytes))) {}

    static std::size_t usable_bytes(std::size_t most_bytes) { return most_bytes - most_bytes / 8; }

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
