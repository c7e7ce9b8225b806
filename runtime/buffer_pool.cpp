#include "runtime/buffer_pool.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <utility>

namespace bw {
namespace {

constexpr uint64_t kMostStaleAfter = 1 << 14;

} // namespace

Buffer &Buffer::operator=(Buffer &&other) noexcept {
    Buffer taken(std::move(other));
    std::swap(pool_, taken.pool_);
    std::swap(block_, taken.block_);
    return *this;
}

Buffer::~Buffer() {
    if (pool_)
        pool_->recycle(block_);
}

BufferPool::~BufferPool() {
    free_idle(0);
}

template <class Predicate>
void BufferPool::free_idle_if(const Predicate &goes) noexcept {
    block_count_ -= std::erase_if(idle_, [&](const Buffer::Block &block) {
        if (!goes(block))
            return false;
        device_->free(block.memory, block.data);
        bytes_ -= block.bytes;
        return true;
    });
}

Buffer BufferPool::acquire(Memory memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    ++acquisitions_;
    bytes = std::max<std::size_t>(bytes, 1);

    // Of the smallest that serve, the last one returned is the likeliest to be in a cache still.
    const auto serves = [&](std::size_t size, std::size_t wanted) {
        return size >= wanted && size - wanted <= std::min(wanted, slack_left_);
    };
    auto found = idle_.end();
    for (auto block = idle_.begin(); block != idle_.end(); ++block)
        if (block->memory == memory && serves(block->bytes, bytes) &&
            (found == idle_.end() || block->bytes <= found->bytes))
            found = block;
    if (found != idle_.end()) {
        Buffer::Block block = *found;
        idle_.erase(found);
        block.slack = block.bytes - bytes;
        slack_left_ -= block.slack;
        return {shared_from_this(), block};
    }

    // Freeing waits for the whole device, so it happens only here, outside the steady state.
    free_stale(bytes);
    free_idle_if([&](const Buffer::Block &block) {
        return block.memory == memory && serves(bytes, block.bytes);
    });
    make_room(bytes);
    idle_.reserve(block_count_ + 1); // recycle() cannot fail.
    void *data = nullptr;
    try {
        data = device_->allocate(memory, bytes);
    } catch (const Error &error) {
        if (error.status() != BW_ERROR_MEMORY || idle_.empty())
            throw;
        free_idle(0);
        data = device_->allocate(memory, bytes);
    }
    ++block_count_;
    bytes_ += bytes;
    return {shared_from_this(), {data, bytes, memory}};
}

void BufferPool::recycle(Buffer::Block block) noexcept {
    const std::scoped_lock lock(mutex_);
    slack_left_ += block.slack;
    block.idle_since = acquisitions_;
    idle_.push_back(block);
}

void BufferPool::free_idle(uint64_t for_acquisitions) noexcept {
    free_idle_if([&](const Buffer::Block &block) {
        return acquisitions_ - block.idle_since >= for_acquisitions;
    });
}

// A buffer that many acquisitions have passed over was for a picture size that has gone. If its
// size is the next to be missed, the work has a longer cycle than the pool had allowed for.
void BufferPool::free_stale(std::size_t wanted_bytes) {
    if (stale_sizes_.contains(wanted_bytes))
        stale_after_ = std::min(4 * stale_after_, kMostStaleAfter);
    stale_sizes_.clear();
    for (const Buffer::Block &block : idle_)
        if (acquisitions_ - block.idle_since >= stale_after_)
            stale_sizes_.insert(block.bytes);
    free_idle(stale_after_);
}

void BufferPool::make_room(std::size_t bytes) noexcept {
    while (!idle_.empty() && bytes_ + bytes > most_bytes_)
        free_idle(acquisitions_ - idle_.front().idle_since);
}

} // namespace bw
