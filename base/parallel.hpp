// Parallel loops on a bounded number of threads.
#pragma once

#include "base/interrupt.hpp"

#include <atomic>
#include <functional>
#include <memory>

namespace bw {

// The cores that the process may run on, or fewer if its container's CPU quota pays for fewer.
int default_threads();

class ThreadPool {
public:
    // 0 takes default_threads(). No number takes more than the cores that the process may run on.
    explicit ThreadPool(int threads, Interrupt interrupt = {});
    ~ThreadPool();

    [[nodiscard]] int threads() const { return threads_; }

    // Calls body(first, last) on half-open ranges that together cover 0 to count, and waits. An
    // interrupt ends the loop between two ranges, with BW_ERROR_INTERRUPTED.
    void for_ranges(int count, const std::function<void(int, int)> &body) const;
    // For a body whose items are slow. Once it has thrown on one thread, it does on all of the
    // loop.
    void check_interrupt() const;

private:
    struct Arena;
    void share_out(int count, const std::function<void(int, int)> &body) const;

    int threads_;
    Interrupt interrupt_;
    mutable std::atomic<bool> is_interrupted_ = false;
    std::unique_ptr<Arena> arena_;
};

} // namespace bw
