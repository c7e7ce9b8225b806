// What any device offers: memory, queues of work, and events that order one queue after another.
#pragma once

#include "base/immovable.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace bw {

enum class Backend { cuda, opencl, cpu, reference };

// Pinned memory is host memory that a device copies to and from in the background.
enum class Memory { device, pinned };

struct DeviceInfo {
    Backend backend = Backend::cpu;
    int index = 0;
    bool usable = true;
    bool is_gpu = false;
    uint64_t memory_bytes = 0;
    std::string name;
    std::string detail;
};

// A two-dimensional copy between any two kinds of memory.
struct Rows {
    void *to;
    std::ptrdiff_t to_stride;
    const void *from;
    std::ptrdiff_t from_stride;
    std::size_t row_bytes;
    int count;
};

// A GPU's driver takes this much scratch memory for itself in each block.
constexpr int kReservedScratchBytes = 1024;

// For a plan that shapes its launches to suit the GPU. Scratch memory is in bytes.
struct GpuLimits {
    int multiprocessors = 0;
    int blocks_each = 0, scratch_each = 0;  // What one multiprocessor holds.
    int block_lanes = 0, block_scratch = 0; // The most that one block may have.
    int64_t lane_steps = INT64_MAX;         // The most for LaunchShape::steps.
    std::size_t pass_bytes = SIZE_MAX;      // The most for LaunchShape::pass_bytes.
};

// A point in a queue. One that has not been recorded counts as reached.
class Event : public Immovable {
public:
    [[nodiscard]] virtual bool reached() const = 0;
    virtual void wait() const = 0;
};

// Work runs in the order in which it was queued. Only finish() is sure to wait for it.
class Queue : public Immovable {
public:
    virtual void copy(const Rows &rows) = 0;
    virtual void fill(void *to, uint8_t value, std::size_t bytes) = 0;
    virtual void record(Event &event) = 0;
    // Holds back what is queued from now on until `event` is reached.
    virtual void follow(const Event &event) = 0;
    virtual void finish() = 0;
    [[nodiscard]] virtual GpuLimits gpu_limits() const { return {}; }

    void copy_bytes(void *to, const void *from, std::size_t bytes) {
        copy({to, 0, from, 0, bytes, 1});
    }
};

// Safe to use from any thread. Queues and events keep their device alive.
class Device : public Immovable {
public:
    [[nodiscard]] virtual const DeviceInfo &info() const = 0;
    [[nodiscard]] Backend backend() const { return info().backend; }
    // Whether its kernels work on ordinary host memory, so that nothing needs to be transferred.
    [[nodiscard]] bool is_host() const { return backend() >= Backend::cpu; }

    // Aligned to at least 64 bytes. Slow: go through a BufferPool.
    [[nodiscard]] virtual void *allocate(Memory memory, std::size_t bytes) = 0;
    virtual void free(Memory memory, void *data) noexcept = 0;

    [[nodiscard]] virtual std::shared_ptr<Queue> make_queue() = 0;
    [[nodiscard]] virtual std::unique_ptr<Event> make_event() = 0;

    // The caller's `stream` as a queue for work on the caller's device memory at `data`. Throws if
    // this device cannot reach that memory.
    [[nodiscard]] virtual std::shared_ptr<Queue> borrow_queue(void *stream, const void *data) = 0;
};

} // namespace bw
