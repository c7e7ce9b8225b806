// The status line's text, and the thread that keeps it fresh.
#include "cli/progress.hpp"

#include "cli/console.hpp"
#include "cli/interrupt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace bw::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kUpdatePeriod{200};

std::string clock_time(double seconds) {
    constexpr double kLongest = 1e9;
    const auto whole = static_cast<std::int64_t>(std::min(seconds, kLongest));
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

} // namespace

class Progress::Meter {
public:
    Meter(std::optional<double> duration, const char *noun) : duration_(duration), noun_(noun) {}

    void advance(double time) {
        const std::scoped_lock lock(mutex_);
        time_ = time;
        seconds_at_last_frame_ = elapsed_seconds();
        if (++frames_ == 1)
            show_status(status());
    }

    [[nodiscard]] std::int64_t frames() {
        const std::scoped_lock lock(mutex_);
        return frames_;
    }

    [[nodiscard]] std::string summary() {
        ticker_ = {};
        const double elapsed = elapsed_seconds();
        return fmt::format("{} in {:.1f} s ({:.1f} {}s/s)", counted(frames_, noun_), elapsed,
                           frames_ / elapsed, noun_);
    }

private:
    [[nodiscard]] double elapsed_seconds() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }

    [[nodiscard]] std::string status() const {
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

    void tick(const std::stop_token &stop) {
        std::condition_variable_any sleeper;
        std::unique_lock lock(mutex_);
        while (!sleeper.wait_for(lock, stop, kUpdatePeriod, [&] { return stop.stop_requested(); }))
            show_status(status());
    }

    const std::optional<double> duration_;
    const char *const noun_;
    const Clock::time_point start_ = Clock::now();

    std::mutex mutex_; // Guards these three.
    std::int64_t frames_ = 0;
    double time_ = 0, seconds_at_last_frame_ = 0;

    std::jthread ticker_{[this](const std::stop_token &stop) { tick(stop); }};
};

std::string counted(std::int64_t count, const char *noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Progress::Progress(std::optional<double> duration, const char *noun)
    : meter_(std::make_unique<Meter>(duration, noun)) {}
Progress::Progress(Progress &&) noexcept = default;
Progress &Progress::operator=(Progress &&) noexcept = default;
Progress::~Progress() = default;

void Progress::advance(double time) {
    meter_->advance(time);
}

std::int64_t Progress::frames() const {
    return meter_->frames();
}

std::string Progress::summary() const {
    return meter_->summary();
}

} // namespace bw::cli
