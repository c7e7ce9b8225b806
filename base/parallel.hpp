// Parallel loops on a bounded number of threads.
#pragma once

#include <functional>
#include <memory>

namespace bw {

class ThreadPool {
public:
    // 0 takes every core that the process may use, and so does any number above that.
    explicit ThreadPool(int threads);
    ~ThreadPool();
    ThreadPool(const ThreadPool &) = delete;
    ThreadPool &operator=(const ThreadPool &) = delete;

    [[nodiscard]] int threads() const { return threads_; }

    // Calls body(first, last) on half-open ranges that together cover 0 to count, and waits.
    void for_ranges(int count, const std::function<void(int, int)> &body) const;

private:
    struct Arena;
    int threads_;
    std::unique_ptr<Arena> arena_;
};

} // namespace bw
