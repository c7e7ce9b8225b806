// Frames on their way through the public API's stream.
#pragma once

#include "bench/clip.hpp"

#include <blockwarp/blockwarp.hpp>

#include <string>
#include <vector>

namespace bw::bench {

// The options whose results every release keeps.
inline const std::string kFullSearch = "search=full:range=32:subpel=1:goal=coding";

// Sends `frames` back and forth without end, and drops the fields as they come.
class Player {
public:
    // Warms up.
    Player(const blockwarp::MotionEstimator &engine, std::vector<bw_image> frames);

    // Returns once that many more fields have arrived.
    void play(int fields);

    // The median of `runs` of that many fields, with the pipeline kept full between them.
    double frames_per_second(int runs, int fields);

private:
    const blockwarp::MotionEstimator &engine_;
    std::vector<bw_image> frames_;
    int sent_ = 0;
    int received_ = 0;
    int wanted_ = 0;
};

inline blockwarp::Field first_field(const blockwarp::MotionEstimator &engine, const Clip &clip) {
    return engine.estimate(clip.frames[1].image(), clip.frames[0].image());
}

// Throws unless both hold the same blocks.
void check_same_blocks(const blockwarp::Field &ours, const blockwarp::Field &expected,
                       const std::string &source_of_expected);

// Reports the rate at 1080p, which should reach `floor`, and how the time per pixel grows to 8K.
inline void report_rate_and_growth(const Context &context, const std::string &device, double floor,
                                   const std::function<double(const Clip &)> &frames_per_second) {
    constexpr int kFrames = 4;
    const Clip small = load_clip(context, kFrames);
    const double rate = frames_per_second(small);
    context.report({.name = "1080p",
                    .ours = rate,
                    .unit = "frames/s",
                    .target = Target{Target::ours, floor},
                    .device = device,
                    .input = small.name});

    const Clip large = load_clip(context, kFrames, 7680, 4320);
    context.report({.name = "8K",
                    .ours = 1e9 / (frames_per_second(large) * large.pixels()),
                    .peer = 1e9 / (rate * small.pixels()),
                    .against = "1080p",
                    .unit = "ns/pixel",
                    .better = Better::lower,
                    .target = Target{Target::ratio, 1 / 1.2},
                    .device = device,
                    .input = large.name});
}

} // namespace bw::bench
