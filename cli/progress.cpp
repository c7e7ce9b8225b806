// The status line's text, and the thread that keeps it fresh.
#include "cli/progress.hpp"

#include "cli/console.hpp"
#include "cli/interrupt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>

namespace bw::cli {
namespace {

constexpr std::chrono::milliseconds kUpdatePeriod{200};

std::string clock_time(double seconds) {
    constexpr double kLongest = 1e9;
    const auto whole = static_cast<std::int64_t>(std::min(seconds, kLongest));
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

} // namespace

std::string counted(std::int64_t count, const char *noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Progress::advance(double time) {
    const std::scoped_lock lock(mutex_);
    time_ = time;
    seconds_at_last_frame_ = elapsed_seconds();
    if (++frames_ == 1)
        show_status(status());
}

std::string Progress::summary() {
    ticker_ = {};
    const double elapsed = elapsed_seconds();
    return fmt::format("{} in {:.1f} s ({:.1f} {}s/s)", counted(frames_, noun_), elapsed,
                       frames_ / elapsed, noun_);
}

double Progress::elapsed_seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
}

std::string Progress::status() const {
    if (interrupted())
        return counted(frames_, noun_) + ", stopping";
    const double elapsed = elapsed_seconds();
    if (frames_ == 0)
        return fmt::format("working on the first {}, {} so far", noun_, clock_time(elapsed));
    std::string text =
        fmt::format("{}, {:.1f} {}s/s", counted(frames_, noun_), frames_ / elapsed, noun_);
    if (!duration_ || time_ <= 0 || time_ > *duration_)
        return text;
    const double done = time_ / *duration_;
    return fmt::format("{}, {:.0f}%, {} left", text, 100 * done,
                       clock_time(std::max(seconds_at_last_frame_ / done - elapsed, 0.0)));
}

void Progress::tick(const std::stop_token &stop) {
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex_);
    while (!sleeper.wait_for(lock, stop, kUpdatePeriod, [&] { return stop.stop_requested(); }))
        show_status(status());
}

} // namespace bw::cli
