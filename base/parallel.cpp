#include "base/parallel.hpp"

#include "base/cpu_quota.hpp"
#include "base/error.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <new>
#include <tuple>
#include <utility>
#include <vector>

namespace bw {
namespace {

using Body = std::function<void(int, int)>;

// A loop that can be interrupted is cut into about this many ranges, or more.
constexpr int kInterruptibleRanges = 16;

// A forked child inherits oneTBB's state without its threads, and perhaps with a lock held.
// ThreadSanitizer cannot see the locks inside oneTBB.
bool can_use_tbb() {
#ifdef __SANITIZE_THREAD__
    return false;
#else
    static const pid_t first_user = getpid();
    return getpid() == first_user;
#endif
}

thread_local bool has_joined_tbb = false;

// oneTBB signs a thread off at exit, under a lock that a forked child may have inherited as held.
// So the thread signs off before it forks, and joins again at its next loop.
void leave_tbb() {
    if (!std::exchange(has_joined_tbb, false) || !can_use_tbb())
        return;
    // While a second handle exists, finalize() does not wait for oneTBB's own threads to end.
    const tbb::task_scheduler_handle keeps_workers{tbb::attach{}};
    tbb::task_scheduler_handle own{tbb::attach{}};
    std::ignore = tbb::finalize(own, std::nothrow);
}

void leave_tbb_at_fork() {
    [[maybe_unused]] static const int registered = pthread_atfork(leave_tbb, nullptr, nullptr);
    has_joined_tbb = true;
}

// On threads that live for this loop alone.
void run_on_new_threads(int threads, int count, const Body &body) {
    constexpr int kRangesEach = 4;
    const int64_t ranges = std::min(threads * kRangesEach, count);
    std::atomic<int> next = 0;
    const auto work = [&] {
        for (int range = next++; range < ranges; range = next++)
            body(static_cast<int>(int64_t{count} * range / ranges),
                 static_cast<int>(int64_t{count} * (range + 1) / ranges));
    };
    std::vector<std::future<void>> helpers;
    for (int helper = 1; helper < threads && next < ranges; ++helper)
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void> &helper : helpers)
        helper.get();
}

} // namespace

int default_threads() {
    const int cores = tbb::info::default_concurrency();
    return std::min(cores, cpu_quota("/").value_or(cores));
}

struct ThreadPool::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

// TBB prints a warning when it is asked for more threads than there are cores.
ThreadPool::ThreadPool(int threads, Interrupt interrupt)
    : threads_(threads > 0 ? std::min(threads, tbb::info::default_concurrency())
                           : default_threads()),
      interrupt_(interrupt) {
    if (threads_ > 1 && can_use_tbb())
        arena_ = std::make_unique<Arena>(threads_);
}

ThreadPool::~ThreadPool() {
    if (arena_ && !can_use_tbb())
        std::ignore = arena_.release(); // It is the parent's.
}

void ThreadPool::for_ranges(int count, const Body &body) const {
    if (!interrupt_.is_asked)
        return share_out(count, body);
    is_interrupted_ = false;
    share_out(count, [&, step = count / kInterruptibleRanges + 1](int first, int last) {
        for (; first < last; first += step) {
            check_interrupt();
            body(first, std::min(first + step, last));
        }
    });
}

void ThreadPool::check_interrupt() const {
    if (interrupt_.is_asked && (is_interrupted_ || interrupt_.is_asked(interrupt_.opaque))) {
        is_interrupted_ = true;
        throw Error(BW_ERROR_INTERRUPTED, "interrupted");
    }
}

void ThreadPool::share_out(int count, const Body &body) const {
    if (threads_ == 1 || count <= 1)
        return body(0, count);
    if (!can_use_tbb())
        return run_on_new_threads(threads_, count, body);
    leave_tbb_at_fork();
    arena_->execute([&] {
        tbb::parallel_for(tbb::blocked_range(0, count), [&](const tbb::blocked_range<int> &range) {
            body(range.begin(), range.end());
        });
    });
}

} // namespace bw
