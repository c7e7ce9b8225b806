// Works out the slopes of a pyramid's levels from their luma.
#pragma once

#include "me_core/flow/pyramid.h"
#include "me_core/flow/tone.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kSlopeRun, 256);

// An item is a run of a row. The rows of each level follow those of the one before.
typedef struct SlopePass {
    Grid grid;
    BW_GLOBAL const ToneCurve *curve;
    Level levels[kMaxLevels];
} SlopePass;

BW_KERNEL void write_slopes(Team team, BW_GLOBAL const uint8_t *in, int stride, int count,
                            int16_t faint, BW_GLOBAL uint8_t *BW_RESTRICT out) {
    BW_GLOBAL const uint8_t *above = in - stride;
    BW_GLOBAL const uint8_t *below = in + stride;
    for (int i = team.lane; i < count; i += team.size) {
        const int16_t falling = (int16_t)(below[i + 1] - above[i - 1]);
        const int16_t rising = (int16_t)(above[i + 1] - below[i - 1]);
        const int16_t x = (int16_t)(falling + rising + 2 * (in[i + 1] - in[i - 1]));
        const int16_t y = (int16_t)(falling - rising + 2 * (below[i] - above[i]));
        const int16_t length = (int16_t)(abs_int(x) + abs_int(y) + faint);
        // 127 * 256 / length, rounded down. Vector units divide only floats; the added half keeps
        // the quotient so far from a whole number that no device's rounding can change the result.
        const int16_t scale = (int16_t)(32512.5F / (float)length);
        out[2 * i] = (uint8_t)(kFlatSlope + ((int16_t)(x * scale + 128) >> 8));
        out[2 * i + 1] = (uint8_t)(kFlatSlope + ((int16_t)(y * scale + 128) >> 8));
    }
}

BW_KERNEL void find_slopes(const SlopePass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                           int row) {
    (void)scratch;
    int index = 0;
    for (; row >= slope_rows(pass->levels[index]); ++index)
        row -= slope_rows(pass->levels[index]);
    const Level level = pass->levels[index];
    const int x = run * kSlopeRun - kSlopeMargin;
    const int y = row - kSlopeMargin;
    const int count = min_int(kSlopeRun, level.luma.width + kSlopeMargin - x);
    if (count > 0)
        write_slopes(team, row8(level.luma, y) + x, level.luma.stride, count,
                     (int16_t)pass->curve->faint_gradient, slopes_at(level, x, y));
}

BW_LOCKSTEP_PASS(SlopePass, find_slopes, 32, NoScratch)

BW_NAMESPACE_END
