// A picture at halving sizes, in the two forms that motion is measured on: luma and slopes.
#pragma once

#include "me_core/plane.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMaxLevels, 6);
BW_CONSTANT(kWindowSize, 8); // Pictures are compared in windows of this side, at every level.
BW_CONSTANT(kWindowArea, kWindowSize *kWindowSize);
BW_CONSTANT(kSlopeMargin, 16); // Slopes exist this far outside the picture.
BW_CONSTANT(kFlatSlope, 128);
BW_CONSTANT(kFullTexture, 127 * kWindowSize * kWindowSize); // No window's slopes sum to more.

// A slope is the gradient over its own length, as two bytes, x and y, around kFlatSlope. Fades and
// flashes leave it alone, and a faint texture counts nearly as much as a strong edge beside it.
typedef struct Level {
    Plane luma;                // 8 bits.
    BW_GLOBAL uint8_t *slopes; // Those of sample (0, 0), laid out like the luma's.
} Level;

BW_FUNCTION int slope_stride(Level level) {
    return 2 * level.luma.stride;
}

BW_FUNCTION int slope_rows(Level level) {
    return level.luma.height + 2 * kSlopeMargin;
}

BW_FUNCTION BW_GLOBAL uint8_t *slopes_at(Level level, int x, int y) {
    return level.slopes + (ptrdiff_t)y * slope_stride(level) + (ptrdiff_t)2 * x;
}

BW_NAMESPACE_END
