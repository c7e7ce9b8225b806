// Makes pictures for the tuner and the tests to encode.
#pragma once

#include <cstdint>
#include <vector>

namespace bw::jpeg {

// Packed pixels that code much as a photograph does: shapes and gradients under a texture whose
// strength varies from place to place, from none at `detail` 0 to that of gravel at 1.
std::vector<uint8_t> generate_pixels(int width, int height, int pixel_bytes, double detail,
                                     uint32_t seed);

} // namespace bw::jpeg
