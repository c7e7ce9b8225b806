// Puts frames on the clock of an encoder and its container.
#pragma once

#include "cli/output/muxer.hpp"
#include "cli/video/av.hpp"

#include <array>
#include <functional>

namespace bw::cli {

// Of the frames that are to be written.
struct Timing {
    AVRational time_base;
    AVRational frame_rate; // The usual one, if it varies.
};

// Most formats take the frames' own times. Others count in whole frames, and there a frame is left
// out or repeated so that the video keeps its speed.
class FrameClock {
public:
    // Takes each frame to encode, with its times in time_base().
    using Sink = std::function<void(const AVFrame &)>;

    FrameClock(const AVFormatContext &input, Timing timing, const AVCodec &codec,
               const Muxer &muxer, Sink sink);

    [[nodiscard]] AVRational frame_rate() const { return frame_rate_; }
    [[nodiscard]] AVRational time_base() const { return time_base_; }

    // Takes a frame whose times are in the time base of `timing`.
    void place(video::Frame frame);
    // Gives the last frame its length, and tells the user what was left out or repeated.
    void finish();

private:
    // As ffmpeg's -fps_mode: any times; whole frames with gaps; whole frames with no gap.
    enum class Sync { passthrough, vfr, cfr };

    // How often to repeat the previous frame, and how often to show this one.
    struct Repeats {
        std::int64_t previous, own;
    };

    [[nodiscard]] Repeats count_repeats(double start, double end) const;
    void show_held(std::int64_t times, std::int64_t duration = 1);

    AVRational input_time_base_;
    AVRational frame_rate_;
    AVRational time_base_;
    Sync sync_ = Sync::passthrough;
    bool starts_at_zero_; // To stay in step with the input's other streams.
    Sink sink_;

    video::Frame held_; // The latest frame.
    bool held_was_shown_ = false;
    std::int64_t next_ = 0;                // The first tick that no frame has.
    std::array<std::int64_t, 3> pauses_{}; // The ticks before each of the latest frames.
    std::int64_t taken_ = 0, shown_ = 0, repeated_ = 0;
};

} // namespace bw::cli
