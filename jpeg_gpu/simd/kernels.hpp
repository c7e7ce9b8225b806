// The steps of reconstruction on vector instructions, a row at a time, with arithmetic.h's bits.
#pragma once

#include "jpeg_gpu/arithmetic.h"

#include <array>

namespace bw::jpeg::simd {

// Kernels may read and write rows up to the next multiple of this length, but not so `pixels`.
constexpr int kRowPadding = 64;

// A row of each component.
using ComponentRows = std::array<const uint8_t *, kMaxComponents>;

// Dequantises and inverse-transforms a component's blocks of one MCU row.
void transform_mcu_row(const Frame &frame, int component, const int16_t *coefficients,
                       uint8_t *samples, std::ptrdiff_t stride);

// Makes row `y` at full size from the component's nearest and second nearest rows, of `count`
// samples. Each needs kRowPadding more bytes after its padding; `out` needs ratio_x times as many.
void upsample(Upsampling upsampling, const uint8_t *near, const uint8_t *far, int count, int y,
              uint8_t *out);

// From YCbCr, CMYK or YCCK.
void convert_to_rgb(Colour colour, ComponentRows rows, std::array<uint8_t *, 3> rgb, int width);
void convert_to_luma(ComponentRows rgb, uint8_t *pixels, int width);

// Packs 3 or 4 rows into pixels of as many bytes.
void interleave(ComponentRows rows, int bytes, uint8_t *pixels, int width);

} // namespace bw::jpeg::simd
