// Resamples a square of a plane, all at one phase, so that its samples share the filtering of rows.
#pragma once

#include "me_core/flow/flow.h"
#include "temporal/plane16.h"
#include "temporal/taps.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kSquare, 4);
BW_CONSTANT(kSquareRun, 32); // The squares of one row that a team takes.

// The filter overshoots, so samples may lie outside their range.
typedef struct Square {
    int at[kSquare][kSquare];
} Square;

// (x, y) is the square's corner in `source`, with kPhaseBits of fraction. It may lie anywhere.
BW_KERNEL void fetch_square(Plane source, BW_GLOBAL const Taps *taps, int x, int y,
                            Square *square) {
    const Taps across = taps[x & (kPhases - 1)];
    const Taps down = taps[y & (kPhases - 1)];
    const int left = clamp_to_margin((x >> kPhaseBits) - kTapsBefore, source.width);
    const int top = clamp_to_margin((y >> kPhaseBits) - kTapsBefore, source.height);
    int rows[kSquare + kTaps - 1][kSquare];
    BW_UNROLL
    for (int row = 0; row < kSquare + kTaps - 1; ++row) {
        BW_GLOBAL const uint16_t *in = row16(source, top + row) + left;
        BW_KEEP_LOOP
        for (int i = 0; i < kSquare; ++i) {
            int sum = 0;
            BW_UNROLL
            for (int tap = 0; tap < kTaps; ++tap)
                sum += across.weights[tap] * in[i + tap];
            rows[row][i] = after_taps(sum);
        }
    }
    BW_UNROLL
    for (int row = 0; row < kSquare; ++row) {
        BW_KEEP_LOOP
        for (int i = 0; i < kSquare; ++i) {
            int sum = 0;
            BW_UNROLL
            for (int tap = 0; tap < kTaps; ++tap)
                sum += down.weights[tap] * rows[row + tap][i];
            square->at[row][i] = after_taps(sum);
        }
    }
}

// A vector's component in flow units, as phases of a plane that is subsampled by 2^log2_step.
BW_FUNCTION int in_phases(int component, int log2_step) {
    return component * (kPhases / kFlowUnit) >> log2_step;
}

BW_NAMESPACE_END
