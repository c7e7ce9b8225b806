// How unlike the two ends of a path are.
#pragma once

#include "temporal/interpolate/span.h"
#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct Lumas {
    Plane current;                          // It is like...
    BW_GLOBAL uint8_t *origins[kPairs + 1]; // ...those of the frames from it on.
} Lumas;

BW_KERNEL Plane luma_of(const Lumas *lumas, int frame) {
    Plane luma = lumas->current;
    luma.origin = lumas->origins[frame];
    return luma;
}

BW_CONSTANT(kCostSide, 6); // The cost's window has this many samples a side, at every other pixel.

// A GPU skips a row's last two samples. A CPU's vectors have room for them.
BW_CONSTANT(kCostRow, BW_IS_GPU ? kCostSide : 8);

// A window around the cell, at one end of a path. In quarters of an 8-bit step.
BW_KERNEL void fetch_window(Plane luma, int column, int row, Vector offset, int *window) {
    const int x =
        (column * kCellSize + kCellSize / 2 - kCostSide) * kFlowUnit + kFlowUnit / 2 + offset.x;
    const int y =
        (row * kCellSize + kCellSize / 2 - kCostSide) * kFlowUnit + kFlowUnit / 2 + offset.y;
    const int right = x & (kFlowUnit - 1);
    const int lower = y & (kFlowUnit - 1);
    BW_GLOBAL const uint16_t *corner = row16(luma, clamp_to_margin(y >> kFlowBits, luma.height)) +
                                       clamp_to_margin(x >> kFlowBits, luma.width);
    BW_UNROLL
    for (int line = 0; line < kCostSide; ++line) {
        BW_GLOBAL const uint16_t *above = corner + (ptrdiff_t)2 * line * luma.stride;
        BW_GLOBAL const uint16_t *below = above + luma.stride;
        BW_KEEP_LOOP
        for (int i = 0; i < kCostRow; ++i) {
            const int top = (kFlowUnit - right) * above[2 * i] + right * above[2 * i + 1];
            const int bottom = (kFlowUnit - right) * below[2 * i] + right * below[2 * i + 1];
            window[line * kCostRow + i] =
                ((kFlowUnit - lower) * top + lower * bottom) >> (2 * kFlowBits + 6);
        }
    }
}

// The mean squared difference of a path's two ends, in 16ths of a squared 8-bit step. A change of
// the mean counts half, since light changes it too.
BW_KERNEL int cost_of(const Lumas *lumas, int first, int column, int row, const Vector *ends) {
    int windows[2][kCostSide * kCostRow];
    BW_UNROLL
    for (int end = 0; end < 2; ++end)
        fetch_window(luma_of(lumas, first + end), column, row, ends[end], windows[end]);
    const int count = kCostSide * kCostSide;
    int sum = 0, squares = 0;
    for (int i = 0; i < kCostSide * kCostRow; ++i) {
        const int difference = (windows[0][i] - windows[1][i]) & -(i % kCostRow < kCostSide);
        sum += difference;
        squares += difference * difference;
    }
    return (squares - sum * sum / (2 * count)) / count;
}

BW_NAMESPACE_END
