// Counts a run's frames and shows how far it has come.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace bw::cli {

class Progress {
public:
    // `duration` is the clip's, in seconds. For a batch, it and the times count files.
    explicit Progress(std::optional<double> duration, const char *noun = "frame")
        : duration_(duration), noun_(noun) {}

    // One more frame is done, the one shown at `time` seconds.
    void advance(double time);

    [[nodiscard]] std::int64_t frames() const { return frames_; }
    // Such as "250 frames in 2.0 s (125.0 frames/s)".
    [[nodiscard]] std::string summary() const;

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] double elapsed_seconds() const;

    std::optional<double> duration_;
    const char *noun_;
    Clock::time_point start_ = Clock::now();
    double next_update_seconds_ = 0;
    std::int64_t frames_ = 0;
};

// Such as "1 frame" or "2 frames".
std::string counted(std::int64_t count, const char *noun);

} // namespace bw::cli
