// A picture at halving sizes, in the two forms that motion is measured on: luma and slopes.
#ifndef BLOCKWARP_ME_CORE_FLOW_PYRAMID_H
#define BLOCKWARP_ME_CORE_FLOW_PYRAMID_H

#include "me_core/flow/tone.h"
#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMaxLevels, 6);
BW_CONSTANT(kWindowSize, 8);   // Pictures are compared in windows of this side, at every level.
BW_CONSTANT(kSlopeMargin, 16); // Slopes exist this far outside the picture.
BW_CONSTANT(kFlatSlope, 128);
BW_CONSTANT(kFullTexture, 127 * kWindowSize * kWindowSize); // No window's slopes sum to more.
BW_CONSTANT(kStripWidth, 64); // The samples of one row that a team makes.

// A slope is the gradient over its own length, as two bytes, x and y, around kFlatSlope. Fades and
// flashes leave it alone, and a faint texture counts nearly as much as a strong edge beside it.
typedef struct Level {
    Plane luma;                // 8 bits.
    BW_GLOBAL uint8_t *slopes; // Those of sample (0, 0), laid out like the luma's.
} Level;

// Fills an 8-bit plane, margins included, from one of twice its size. An item is a strip.
typedef struct HalvePass {
    Grid grid;
    Plane source, target;
} HalvePass;

typedef struct HalveScratch {
    uint16_t columns[2 * kStripWidth + 2];
} HalveScratch;

// An item is a strip. The rows of each level follow those of the one before.
typedef struct SlopePass {
    Grid grid;
    BW_GLOBAL const ToneCurve *curve;
    Level levels[kMaxLevels];
} SlopePass;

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

#endif
