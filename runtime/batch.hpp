// A run of work on one queue, with all the memory that it needs kept alive until it is done.
#pragma once

#include "runtime/buffer_pool.hpp"

#include <deque>
#include <vector>

namespace bw {

class Lockstep;

// Queue the work, then seal(). The destructor waits for the work before it lets go of anything,
// also when an exception cut the queueing short, so a pooled buffer is never reused too early.
class Batch {
public:
    Batch(std::shared_ptr<BufferPool> pool, std::shared_ptr<Queue> queue);
    Batch(Batch &&) noexcept = default;
    Batch &operator=(Batch &&) = delete;
    ~Batch();

    [[nodiscard]] Device &device() const { return pool_->device(); }
    [[nodiscard]] Queue &queue() const { return *queue_; }

    // Another batch on the same queue, for work whose memory must last longer than this one's.
    [[nodiscard]] Batch sibling() const { return {pool_, queue_}; }

    // Uninitialised, and valid as long as the batch.
    template <class T>
    [[nodiscard]] T *allocate(std::size_t count, Memory memory = Memory::device) {
        return static_cast<T *>(allocate_bytes(count * sizeof(T), memory));
    }
    // For a result, which outlives the batch.
    [[nodiscard]] std::shared_ptr<Buffer> allocate_shared(std::size_t bytes, Memory memory);
    void keep(std::shared_ptr<const void> owner) { kept_.push_back(std::move(owner)); }

    // Holds back what is queued from now on until a sealed batch of the same device is done.
    void follow(const Batch &other) { queue_->follow(*end_of(other)); }

    void seal();
    // Returns the device memory of allocate() to the pool while the work may still be running. All
    // that is later allocated from that pool must therefore follow this batch.
    void release_scratch();
    // Waits for the work, and returns the pinned memory of allocate() to the pool.
    void release_staging();
    [[nodiscard]] bool done() const { return end_of(*this)->reached(); }
    void wait() const { end_of(*this)->wait(); }

    // Not null while that takes the batch's passes and allocations.
    [[nodiscard]] Lockstep *lockstep() const { return lockstep_; }

private:
    friend class Lockstep;
    static const Event *end_of(const Batch &batch);
    [[nodiscard]] void *allocate_bytes(std::size_t bytes, Memory memory);
    [[nodiscard]] void *allocate_own(std::size_t bytes, Memory memory);

    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<Queue> queue_;
    std::unique_ptr<Event> end_; // Set by seal().
    Lockstep *lockstep_ = nullptr;
    std::vector<Buffer> buffers_;
    std::vector<std::shared_ptr<const void>> kept_;
};

// Drops the oldest sealed batches that are done, and waits for more until fewer than `most` are
// left.
void make_room(std::deque<Batch> &in_flight, std::size_t most);

} // namespace bw
