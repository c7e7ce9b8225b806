// The device that takes work off the CPU, with its pool and queues. Safe to use from any thread.
#pragma once

#include "runtime/batch.hpp"

namespace bw::jpeg {

class Accelerator {
public:
    // The pool stays within `most_bytes`, provided that users hold at most usable_bytes().
    Accelerator(std::shared_ptr<Device> device, std::size_t most_bytes)
        : pool_(std::make_shared<BufferPool>(std::move(device), most_bytes,
                                             most_bytes - usable_bytes(most_bytes))) {}

    static std::size_t usable_bytes(std::size_t most_bytes) { return most_bytes - most_bytes / 8; }

    [[nodiscard]] Device &device() const { return pool_->device(); }
    [[nodiscard]] const std::shared_ptr<BufferPool> &pool() const { return pool_; }

    // A queue for the caller alone, until it drops the pointer. That must be before this is freed.
    [[nodiscard]] std::shared_ptr<Queue> lend_queue();
    // A batch on a lent queue, which first waits for `after` unless that is null.
    [[nodiscard]] Batch open_batch(const Event *after = nullptr);

private:
    std::shared_ptr<BufferPool> pool_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<Queue>> queues_;
    std::vector<Queue *> idle_;
};

} // namespace bw::jpeg
