// How the time per pixel grows from 1080p to 8K.
#pragma once

#include "bench/clip.hpp"

namespace bw::bench {

// Reports the rate at 1080p, which should reach `floor`, and then the growth.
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
