// The frames that speed is measured on.
#pragma once

#include "bench/benchmark.hpp"

#include <blockwarp/image.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace bw::bench {

// 8-bit samples in rows without gaps.
struct Gray {
    int width = 0, height = 0;
    std::vector<uint8_t> samples;

    // Outside the picture, its edge repeats.
    [[nodiscard]] uint8_t at(int x, int y) const;
    [[nodiscard]] bw_image image() const;
};

// Red, green and blue bytes in rows without gaps.
struct Rgb {
    int width = 0, height = 0;
    std::vector<uint8_t> samples;

    [[nodiscard]] bw_image image() const;
};

template <class Frame>
struct ClipOf {
    std::string name;          // With the size.
    std::vector<Frame> frames; // At least two.

    [[nodiscard]] double pixels() const { return 1.0 * frames[0].width * frames[0].height; }
    [[nodiscard]] std::vector<bw_image> images() const {
        std::vector<bw_image> all(frames.size());
        std::ranges::transform(frames, all.begin(), &Frame::image);
        return all;
    }
};
using Clip = ClipOf<Gray>;
using RgbClip = ClipOf<Rgb>;

// --clip, else the test data's 1080p clip, else an empty path.
std::filesystem::path clip_path(const Context &context);

// Up to `count` frames of clip_path(), or of the sample scene without one. Frames of another size
// are cropped or repeated side by side, which keeps their motion.
Clip load_clip(const Context &context, int count, int width = 1920, int height = 1080);
RgbClip load_rgb_clip(const Context &context, int count, int width = 1920, int height = 1080);

// Frame `position` of `count` that play forwards and backwards for ever, so that each follows a
// true neighbour.
int back_and_forth(int position, size_t count);

} // namespace bw::bench
