// The status line's text.
#include "cli/progress.hpp"

#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bw::cli {
namespace {

constexpr double kUpdateSeconds = 0.2;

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
    ++frames_;
    const double elapsed = elapsed_seconds();
    if (elapsed < next_update_seconds_)
        return;
    next_update_seconds_ = elapsed + kUpdateSeconds;

    std::string status =
        fmt::format("{}, {:.1f} {}s/s", counted(frames_, noun_), frames_ / elapsed, noun_);
    if (duration_ && time > 0 && time <= *duration_) {
        const double done = time / *duration_;
        status +=
            fmt::format(", {:.0f}%, {} left", 100 * done, clock_time(elapsed / done - elapsed));
    }
    show_status(status);
}

std::string Progress::summary() const {
    const double elapsed = elapsed_seconds();
    return fmt::format("{} in {:.1f} s ({:.1f} {}s/s)", counted(frames_, noun_), elapsed,
                       frames_ / elapsed, noun_);
}

double Progress::elapsed_seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
}

} // namespace bw::cli
