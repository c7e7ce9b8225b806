#include "runtime/batch.hpp"

#include "base/error.hpp"
#include "runtime/lockstep.hpp"

namespace bw {

Batch::Batch(std::shared_ptr<BufferPool> pool, std::shared_ptr<Queue> queue)
    : pool_(std::move(pool)), queue_(std::move(queue)) {}

Batch::~Batch() {
    try {
        if (end_)
            end_->wait();
        else if (queue_)
            queue_->finish();
    } catch (...) { // NOLINT(bugprone-empty-catch): a failed device touches no more memory.
    }
    // The pool then gives the next batch of the same work the same buffers, which suits a graph.
    while (!buffers_.empty())
        buffers_.pop_back();
}

void *Batch::allocate_bytes(std::size_t bytes, Memory memory) {
    return lockstep_ ? lockstep_->allocate(bytes, memory) : allocate_own(bytes, memory);
}

void *Batch::allocate_own(std::size_t bytes, Memory memory) {
    return buffers_.emplace_back(pool_->acquire(memory, bytes)).data();
}

void Batch::release_scratch() {
    std::erase_if(buffers_, [](const Buffer &buffer) { return buffer.memory() == Memory::device; });
}

void Batch::release_staging() {
    wait();
    std::erase_if(buffers_, [](const Buffer &buffer) { return buffer.memory() == Memory::pinned; });
}

std::shared_ptr<Buffer> Batch::allocate_shared(std::size_t bytes, Memory memory) {
    auto buffer = std::make_shared<Buffer>(pool_->acquire(memory, bytes));
    keep(buffer);
    return buffer;
}

void Batch::seal() {
    std::unique_ptr<Event> end = device().make_event();
    queue_->record(*end);
    end_ = std::move(end);
}

const Event *Batch::end_of(const Batch &batch) {
    if (!batch.end_)
        throw Error(BW_ERROR_INTERNAL, "a batch was waited for before it was sealed");
    return batch.end_.get();
}

void make_room(std::deque<Batch> &in_flight, std::size_t most) {
    while (!in_flight.empty() && (in_flight.front().done() || in_flight.size() >= most))
        in_flight.pop_front();
}

} // namespace bw
