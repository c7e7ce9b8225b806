// HEVC's interpolation filters (ITU-T H.265, 8.5.3.3.3).
//
// The standard has four cases, by which of the two fractions is 0. With {0, 0, 0, 64, 0, 0, 0, 0}
// as the filter for fraction 0, its two-dimensional case gives the same values as the other three.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kLumaTaps, 8);
BW_CONSTANT(kLumaTapsBefore, 3);
BW_CONSTANT(kChromaTaps, 4);

// A filter is its taps as signed bytes, the first one lowest.
#define BW_TAP(tap, place) ((uint64_t)((tap) & 255) << 8 * (place))
#define BW_TAPS(a, b, c, d) (BW_TAP(a, 0) | BW_TAP(b, 1) | BW_TAP(c, 2) | BW_TAP(d, 3))
#define BW_TAPS8(a, b, c, d, e, f, g, h) (BW_TAPS(a, b, c, d) | BW_TAPS(e, f, g, h) << 32)

// clang-format off
// `fraction` is in quarters of a sample.
BW_FUNCTION uint64_t luma_filter(int fraction) {
    return fraction == 0 ? BW_TAPS8( 0, 0,   0, 64,  0,   0, 0,  0)
         : fraction == 1 ? BW_TAPS8(-1, 4, -10, 58, 17,  -5, 1,  0)
         : fraction == 2 ? BW_TAPS8(-1, 4, -11, 40, 40, -11, 4, -1)
                         : BW_TAPS8( 0, 1,  -5, 17, 58, -10, 4, -1);
}

// `fraction` is in eighths of a sample.
BW_FUNCTION uint64_t chroma_filter(int fraction) {
    return fraction == 0 ? BW_TAPS( 0, 64,  0,  0)
         : fraction == 1 ? BW_TAPS(-2, 58, 10, -2)
         : fraction == 2 ? BW_TAPS(-4, 54, 16, -2)
         : fraction == 3 ? BW_TAPS(-6, 46, 28, -4)
         : fraction == 4 ? BW_TAPS(-4, 36, 36, -4)
         : fraction == 5 ? BW_TAPS(-4, 28, 46, -6)
         : fraction == 6 ? BW_TAPS(-2, 16, 54, -4)
                         : BW_TAPS(-2, 10, 58, -2);
}
// clang-format on

BW_FUNCTION int filter_tap(uint64_t filter, int tap) {
    return (int8_t)(filter >> 8 * tap);
}

// A row's filtered sum as the 16-bit value that the columns' filter reads.
BW_FUNCTION int after_row_filter(int sum, int depth) {
    return sum >> (depth - 8);
}

// A column's filtered sum as a sample: the standard's shift by 6 and its rounding, in one step.
BW_FUNCTION int after_column_filter(int sum, int depth) {
    return clamp_int((sum + (1 << (19 - depth))) >> (20 - depth), 0, (1 << depth) - 1);
}

BW_NAMESPACE_END
