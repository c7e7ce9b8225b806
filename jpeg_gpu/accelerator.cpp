#include "jpeg_gpu/accelerator.hpp"

namespace bw::jpeg {

std::shared_ptr<Queue> Accelerator::lend_queue() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
        idle_.reserve(queues_.size() + 1); // So that giving a queue back cannot fail.
        idle_.push_back(queues_.emplace_back(device().make_queue()).get());
    }
    Queue *queue = idle_.back();
    idle_.pop_back();
    lock.unlock();
    return {queue, [this](Queue *lent) {
                const std::scoped_lock giving_back(mutex_);
                idle_.push_back(lent);
            }};
}

Batch Accelerator::open_batch(const Event *after) {
    Batch batch(pool_, lend_queue());
    if (after)
        batch.queue().follow(*after);
    return batch;
}

} // namespace bw::jpeg
