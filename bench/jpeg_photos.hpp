// The JPEG files that speed is measured on, and libjpeg-turbo's decoding of them.
#pragma once

#include "bench/clip.hpp"

#include <cstdint>
#include <vector>

namespace bw::bench {

// Different pictures of one size.
struct Photos {
    std::string name; // With the size.
    int width = 0, height = 0;
    std::vector<std::vector<uint8_t>> files;
};

// The clip's frames at 1920x1080 and then their mirror images, at quality 90 and 4:2:0, without
// restart markers. They repeat only if the clip has fewer frames than a quarter of `count`.
Photos clip_photos(const Context &context, int count);

// Coded likewise, but of any size: cut from different places of a wall of the clip's frames.
Photos cut_photos(const RgbClip &clip, int width, int height, int count);

// The 12 MP photos of Debian's forensics-samples-files, or copies of them in the test data's
// photos/. Skips without them.
Photos phone_photos();

Rgb canvas_for(const Photos &photos);
// As a program of its own would, at 1 / `reduction` of the size.
void decode_with_libjpeg(const std::vector<uint8_t> &file, Rgb &canvas, int reduction = 1);

} // namespace bw::bench
