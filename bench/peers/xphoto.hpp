// OpenCV's oil paint, a module of its own as dis.hpp explains.
#pragma once

#include <cstdint>

// On one thread. Pictures have 1 or 3 bytes a pixel, in rows without gaps. A bin is `bin_width`
// steps of luma wide.
extern "C" [[gnu::visibility("default")]] void bw_bench_xphoto(const uint8_t *source,
                                                               uint8_t *target, int width,
                                                               int height, int channels, int radius,
                                                               int bin_width);
