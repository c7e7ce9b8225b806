// Counts a run's frames and shows how far it has come.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace bw::cli {

// A thread of its own shows the status line, so that the line moves while a slow frame is made.
class Progress {
public:
    // `duration` is the clip's, in seconds. For a batch, it and the times count files.
    explicit Progress(std::optional<double> duration, const char *noun = "frame");
    Progress(Progress &&) noexcept;
    Progress &operator=(Progress &&) noexcept;
    ~Progress();

    // One more frame is done, the one shown at `time` seconds.
    void advance(double time);

    [[nodiscard]] std::int64_t frames() const;
    // Ends the status line, and gives such as "250 frames in 2.0 s (125.0 frames/s)".
    [[nodiscard]] std::string summary() const;

private:
    class Meter;
    std::unique_ptr<Meter> meter_;
};

// Such as "1 frame" or "2 frames".
std::string counted(std::int64_t count, const char *noun);

} // namespace bw::cli
