// The steps of reconstruction on vector instructions, a row at a time, with arithmetic.h's bits.
#pragma once

#include "jpeg_gpu/arithmetic.h"

#include <array>

namespace bw::jpeg::simd {

// Rows may be read, and unless they are `pixels` written, up to the next multiple of this length.
constexpr int kRowPadding = 64;

// A row of each component.
using ComponentRows = std::array<const uint8_t *, kMaxComponents>;

// A component's share of one MCU row of coefficients becomes its rows of samples.
void transform_mcu_row(const Frame &frame, int component, const int16_t *coefficients,
                       uint8_t *samples, std::ptrdiff_t stride);

// Row `y` at full size, from the component's rows of `count` samples that are nearest and next
// nearest to it. They have kRowPadding more after their padding, and `out` has ratio_x times their
// room.
void upsample(Upsampling upsampling, const uint8_t *near, const uint8_t *far, int count, int y,
              uint8_t *out);

// From YCbCr, CMYK or YCCK.
void convert_to_rgb(Colour colour, ComponentRows rows, std::array<uint8_t *, 3> rgb, int width);
void convert_to_luma(ComponentRows rgb, uint8_t *pixels, int width);

// Packs 3 or 4 rows into pixels of as many bytes.
void interleave(ComponentRows rows, int bytes, uint8_t *pixels, int width);

} // namespace bw::jpeg::simd
