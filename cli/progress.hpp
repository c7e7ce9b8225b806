// Counts a run's frames and shows how far it has come.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace bw::cli {

// A thread of its own shows the status line, so that the line moves while a slow frame is made.
class Progress {
public:
    // `duration` is the clip's, in seconds. For a batch, it and the times count files.
    explicit Progress(std::optional<double> duration, const char *noun = "frame")
        : duration_(duration), noun_(noun) {}

    // One more frame is done, the one shown at `time` seconds.
    void advance(double time);

    // Ends the status line, and gives such as "250 frames in 2.0 s (125.0 frames/s)".
    [[nodiscard]] std::string summary();

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] double elapsed_seconds() const;
    [[nodiscard]] std::string status() const;
    void tick(const std::stop_token &stop);

    const std::optional<double> duration_;
    const char *const noun_;
    const Clock::time_point start_ = Clock::now();
    std::mutex mutex_; // Guards these three.
    std::int64_t frames_ = 0;
    double time_ = 0, seconds_at_last_frame_ = 0;
    std::jthread ticker_{[this](const std::stop_token &stop) { tick(stop); }};
};

// Such as "1 frame" or "2 frames".
std::string counted(std::int64_t count, const char *noun);

} // namespace bw::cli
