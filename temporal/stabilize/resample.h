// Writes one component of the result, each sample from where the map takes it. An item is a run of
// one row.
#pragma once

#include "runtime/pass.h"
#include "temporal/stabilize/pose.h"
#include "temporal/taps.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct ResamplePass {
    Grid grid;
    BW_GLOBAL const Pose *map;
    // For x and y, in halves of a pixel: the first sample's place from the picture's middle, and 2
    // to which power the samples are apart.
    int origin[2], log2_pitch[2];
    BW_GLOBAL const Taps *taps; // Of three lobes.
    Plane source;
    Component target;
} ResamplePass;

// A GPU skips the two taps that are 0. A CPU's vectors have room for them.
BW_CONSTANT(kFirstTap, BW_IS_GPU);
BW_CONSTANT(kLastTap, kTaps - 1 - BW_IS_GPU);

// (x, y) has kPhaseBits of fraction, and lies within a few samples of the plane.
BW_KERNEL int resampled(Plane source, BW_GLOBAL const Taps *taps, int x, int y) {
    BW_GLOBAL const Taps *across = taps + (x & (kPhases - 1));
    BW_GLOBAL const Taps *down = taps + (y & (kPhases - 1));
    BW_GLOBAL const uint16_t *corner =
        row16(source, (y >> kPhaseBits) - kTapsBefore) + (x >> kPhaseBits) - kTapsBefore;
    int sum = 0;
    BW_KEEP_LOOP
    for (int i = kFirstTap; i <= kLastTap; ++i) {
        int column = 0;
        BW_UNROLL
        for (int row = 1; row < kTaps - 1; ++row)
            column += down->weights[row] *
                      (int16_t)(corner[(ptrdiff_t)row * source.stride + i] - kMidSample);
        sum += across->weights[i] * after_taps(column);
    }
    return clamp_int(after_taps(sum) + kMidSample, 0, kMaxSample);
}

BW_KERNEL void resample_run(const ResamplePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int run, int y) {
    (void)scratch;
    const Pose map = *pass->map;
    // From here on, places count halves of a pixel with kTurnBits of fraction.
    const int64_t shift = 2 << (kTurnBits - kShiftBits);
    const int64_t left = pass->origin[0];
    const int64_t row = pass->origin[1] + (y << pass->log2_pitch[1]);
    const int64_t start_x = map.terms[kCosine] * left - map.terms[kSine] * row +
                            map.terms[kShiftX] * shift - left * kNoTurn;
    const int64_t start_y = map.terms[kSine] * left + map.terms[kCosine] * row +
                            map.terms[kShiftY] * shift - (int64_t)pass->origin[1] * kNoTurn;
    const int bits_x = kTurnBits - kPhaseBits + pass->log2_pitch[0];
    const int bits_y = kTurnBits - kPhaseBits + pass->log2_pitch[1];
    const int end = min_int((run + 1) * kRun, pass->target.width);
    for (int x = run * kRun + team.lane; x < end; x += team.size) {
        const int64_t along = x << pass->log2_pitch[0];
        const int source_x =
            (int)((start_x + map.terms[kCosine] * along + (1 << bits_x >> 1)) >> bits_x);
        const int source_y =
            (int)((start_y + map.terms[kSine] * along + (1 << bits_y >> 1)) >> bits_y);
        store_wide(pass->target, x, y, resampled(pass->source, pass->taps, source_x, source_y));
    }
}

BW_PASS(ResamplePass, resample_run, 32, NoScratch)

BW_NAMESPACE_END
