// A batch's results on their way to a host thread that has other work for its core.
#pragma once

#include "runtime/batch.hpp"

#include <atomic>
#include <mutex>
#include <optional>

namespace bw {

// Keeps a batch until it is done. Any thread may ask.
class Awaited {
public:
    // Seals the batch. Call it once, before the rest.
    void start(Batch batch);

    // Whether the batch is done. It sleeps while it blocks, where a driver would spin.
    bool wait(bool block);

    // Whether wait() has found it done.
    [[nodiscard]] bool is_ready() const { return ready_; }

private:
    std::mutex waiting_;
    std::optional<Batch> batch_;
    std::atomic<bool> ready_ = false;
};

} // namespace bw
