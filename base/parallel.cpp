#include "base/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>
#include <vector>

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
#ifdef __SANITIZE_THREAD__ // It cannot see the locks inside oneTBB, but can follow plain threads.
    const int64_t parts = std::min(threads_, count);
    std::vector<std::future<void>> results;
    for (int64_t part = 0; part < parts; ++part)
        results.push_back(std::async(std::launch::async, std::cref(body), count * part / parts,
                                     count * (part + 1) / parts));
    for (std::future<void> &result : results)
        result.get();
#else
    arena_->execute([&] {
        tbb::parallel_for(tbb::blocked_range(0, count), [&](const tbb::blocked_range<int> &range) {
            body(range.begin(), range.end());
        });
    });
#endif
}

} // namespace bw
