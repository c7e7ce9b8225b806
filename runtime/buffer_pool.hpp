// Recycles a device's memory, so that a steady stream of frames allocates none.
#pragma once

#include "runtime/device.hpp"

#include <mutex>
#include <set>
#include <vector>

namespace bw {

class BufferPool;

// Owns memory until it is destroyed; queued work must be done with it by then.
class Buffer {
public:
    Buffer() = default;
    Buffer(Buffer &&other) noexcept = default;
    Buffer &operator=(Buffer &&other) noexcept;
    ~Buffer();

    template <class T = std::byte>
    [[nodiscard]] T *data() const {
        return static_cast<T *>(pool_ ? block_.data : nullptr);
    }
    [[nodiscard]] Memory memory() const { return block_.memory; }

private:
    friend class BufferPool;
    struct Block {
        void *data = nullptr;
        std::size_t bytes = 0;
        Memory memory = Memory::device;
        uint64_t idle_since = 0; // In acquisitions.
        std::size_t slack = 0;   // While it is lent.
    };
    Buffer(std::shared_ptr<BufferPool> pool, Block block) : pool_(std::move(pool)), block_(block) {}

    std::shared_ptr<BufferPool> pool_;
    Block block_;
};

// Safe to use from any thread. Buffers keep their pool alive.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    // Idle buffers are freed rather than let the pool grow past `most_bytes`. Where sizes vary,
    // `most_slack` lets a buffer serve for as little as half its size, until so many bytes are lent
    // beyond what was asked for. The pool then keeps the largest sizes, rather than some of each.
    explicit BufferPool(std::shared_ptr<Device> device, std::size_t most_bytes = SIZE_MAX,
                        std::size_t most_slack = 0)
        : device_(std::move(device)), most_bytes_(most_bytes), slack_left_(most_slack) {}
    BufferPool(const BufferPool &) = delete;
    BufferPool &operator=(const BufferPool &) = delete;
    ~BufferPool();

    [[nodiscard]] Device &device() const { return *device_; }
    [[nodiscard]] const std::shared_ptr<Device> &shared_device() const { return device_; }

    // Without slack it reuses a buffer of just this size, so round a size that varies.
    [[nodiscard]] Buffer acquire(Memory memory, std::size_t bytes);

private:
    friend class Buffer;
    void recycle(Buffer::Block block) noexcept;
    template <class Predicate>
    void free_idle_if(const Predicate &goes) noexcept;
    void free_idle(uint64_t for_acquisitions) noexcept;
    void free_stale(std::size_t wanted_bytes);
    void make_room(std::size_t bytes) noexcept;

    std::shared_ptr<Device> device_;
    std::size_t most_bytes_, slack_left_;
    std::mutex mutex_;
    std::vector<Buffer::Block> idle_; // Longest idle first.
    std::size_t block_count_ = 0;     // Idle or not...
    std::size_t bytes_ = 0;           // ...and their size.
    uint64_t acquisitions_ = 0;
    uint64_t stale_after_ = 256;        // The acquisitions after which an idle buffer is stale.
    std::set<std::size_t> stale_sizes_; // Of those that were freed for that.
};

} // namespace bw
