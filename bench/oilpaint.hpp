// What the benchmarks of oil paint share.
#pragma once

#include "bench/clip.hpp"
#include "bench/peers/tutorial.hpp"

#include <blockwarp/blockwarp.hpp>

namespace bw::bench {

inline Rgb painted(const std::string &options, Rgb frame) {
    blockwarp::OilPainter(options).paint(frame.image(), frame.image());
    return frame;
}

inline std::vector<tutorial::Pixel> tutorial_pixels(const Rgb &frame) {
    std::vector<tutorial::Pixel> pixels;
    for (size_t i = 0; i < frame.samples.size(); i += 3)
        pixels.push_back({frame.samples[i], frame.samples[i + 1], frame.samples[i + 2], 255});
    return pixels;
}

// Its means are rounded down, and ours to nearest.
inline void check_tutorial(const Rgb &ours, const std::vector<tutorial::Pixel> &theirs) {
    for (size_t i = 0; i < ours.samples.size(); ++i) {
        const tutorial::Pixel pixel = theirs[i / 3];
        const int excess = ours.samples[i] - std::array{pixel.red, pixel.green, pixel.blue}[i % 3];
        if (excess != 0 && excess != 1)
            throw std::runtime_error("the tutorial differs at pixel " + std::to_string(i / 3));
    }
}

} // namespace bw::bench
