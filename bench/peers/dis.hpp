// OpenCV's DIS optical flow. It is a module of its own, loaded when asked for, so that OpenCV's
// many libraries burden neither the other benchmarks nor the bundle.
#pragma once

#include <cstdint>

// With the medium preset. Pictures are 8 bits in rows without gaps; `flow` gets x and y for each
// pixel.
extern "C" [[gnu::visibility("default")]] void
bw_bench_dis(const uint8_t *current, const uint8_t *reference, int width, int height, float *flow);
