// Makes JPEG files with libjpeg-turbo, for the tuner and the tests.
#pragma once

#include "jpeg_gpu/file.hpp"

#include <vector>

namespace bw::jpeg {

struct Encoding {
    Colour colour = kYcbcr;
    // Sampling factors {x, y} of each component.
    std::array<std::array<int, 2>, kMaxComponents> sampling{{{2, 2}, {1, 1}, {1, 1}, {1, 1}}};
    int quality = 90;
    int restart_interval = 0; // In MCUs.
    bool optimised = false;   // Huffman tables are fitted to the picture.
    bool progressive = false;
    bool arithmetic = false;
    bool scan_per_component = false;

    // encode() takes gray, RGB or CMYK pixels.
    [[nodiscard]] int pixel_bytes() const { return colour == kGray ? 1 : colour < kCmyk ? 3 : 4; }
};

std::vector<uint8_t> encode(Bytes pixels, int width, int height, const Encoding &encoding);

} // namespace bw::jpeg
