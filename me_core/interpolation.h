// HEVC's luma interpolation (ITU-T H.265, 8.5.3.3.3.1), to quarter pixels.
//
// The standard has four cases, by which of the two fractions is 0. With {0, 0, 0, 64, 0, 0, 0, 0}
// as the filter for fraction 0, its two-dimensional case gives the same values as the other three.
#ifndef BLOCKWARP_ME_CORE_INTERPOLATION_H
#define BLOCKWARP_ME_CORE_INTERPOLATION_H

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kLumaTaps, 8);
BW_CONSTANT(kLumaTapsBefore, 3);

// The taps as signed bytes, the first one lowest.
BW_FUNCTION uint64_t luma_filter(int fraction) {
    return fraction == 0   ? 0x0000000040000000U  //  0, 0,   0, 64,  0,   0, 0,  0
           : fraction == 1 ? 0x0001fb113af604ffU  // -1, 4, -10, 58, 17,  -5, 1,  0
           : fraction == 2 ? 0xff04f52828f504ffU  // -1, 4, -11, 40, 40, -11, 4, -1
                           : 0xff04f63a11fb0100U; //  0, 1,  -5, 17, 58, -10, 4, -1
}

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

#endif
