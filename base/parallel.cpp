#include "base/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace bw {

struct ThreadPool::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

// TBB prints a warning when it is asked for more threads than there are cores.
ThreadPool::ThreadPool(int threads) : threads_(tbb::info::default_concurrency()) {
    if (threads > 0)
        threads_ = std::min(threads, threads_);
    if (threads_ > 1)
        arena_ = std::make_unique<Arena>(threads_);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::for_ranges(int count, const std::function<void(int, int)> &body) const {
    if (!arena_ || count <= 1) {
        body(0, count);
        return;
    }
    arena_->execute([&] {
        tbb::parallel_for(tbb::blocked_range(0, count), [&](const tbb::blocked_range<int> &range) {
            body(range.begin(), range.end());
        });
    });
}

} // namespace bw
