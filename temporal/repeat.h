// Finds whether a frame repeats another, but for what a codec may have changed.
#pragma once

#include "runtime/pass.h"
#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

// The mean squared difference of each CTU, in 256ths. An item is a CTU.
typedef struct ChangePass {
    Grid grid;
    Plane current, reference;    // Of 8 bits.
    BW_GLOBAL uint32_t *changes; // Out.
} ChangePass;

BW_KERNEL void measure_change(const ChangePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                              int column, int row) {
    (void)scratch;
    const int left = column * kCtuSize;
    uint32_t sum = 0;
    for (int y = row * kCtuSize; y < (row + 1) * kCtuSize; ++y) {
        BW_GLOBAL const uint8_t *ours = row8(pass->current, y) + left;
        BW_GLOBAL const uint8_t *theirs = row8(pass->reference, y) + left;
        for (int x = team.lane; x < kCtuSize; x += team.size)
            sum += (uint32_t)((ours[x] - theirs[x]) * (ours[x] - theirs[x]));
    }
    sum = (uint32_t)team_sum(team, sum);
    if (team.lane == 0)
        pass->changes[row * pass->grid.columns + column] = sum / (kCtuSize * kCtuSize / 256);
}

BW_PASS(ChangePass, measure_change, 32, NoScratch)

// There is one item.
typedef struct RepeatPass {
    Grid grid;
    int count;
    BW_GLOBAL const uint32_t *changes;
    BW_GLOBAL int32_t *is_repeat; // Out.
} RepeatPass;

// The most that a repeat changes: on the whole, and in any one place, where a small thing may move.
BW_CONSTANT(kMeanRepeatChange, 384);
BW_CONSTANT(kMostRepeatChange, 8 * 256);

BW_KERNEL void judge_repeat(const RepeatPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    uint64_t total = 0, changed = 0;
    for (int i = team.lane; i < pass->count; i += team.size) {
        total += pass->changes[i];
        changed += pass->changes[i] > kMostRepeatChange;
    }
    total = team_sum(team, total);
    changed = team_sum(team, changed);
    if (team.lane == 0)
        *pass->is_repeat = changed == 0 && total <= (uint64_t)pass->count * kMeanRepeatChange;
}

BW_PASS(RepeatPass, judge_repeat, 32, NoScratch)

BW_NAMESPACE_END
