// A pass of each kind, for the tests of passes and of filters.
#pragma once

#include "base/component.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::test)

// The weighted mean of three components, rounded down. An item is a row.
typedef struct MixPass {
    Grid grid;
    Component sources[3], target;
    int weights[3];
} MixPass;

BW_KERNEL void mix_row(const MixPass *pass, Team team, BW_LOCAL NoScratch *scratch, int column,
                       int y) {
    (void)scratch;
    (void)column;
    for (int x = team.lane; x < pass->target.width; x += team.size) {
        int64_t sum = 0;
        for (int i = 0; i < 3; ++i)
            sum += (int64_t)pass->weights[i] * load_sample(pass->sources[i], x, y);
        const int total = pass->weights[0] + pass->weights[1] + pass->weights[2];
        store_sample(pass->target, x, y, (int)(sum / total));
    }
}

BW_PASS(MixPass, mix_row, 16, NoScratch)

// The sum of each row or, as variant 1, its maximum.
typedef struct ReducePass {
    Grid grid;
    Component source;
    BW_GLOBAL uint32_t *results;
} ReducePass;

BW_KERNEL void reduce_row(const ReducePass *pass, Team team, BW_LOCAL uint32_t *scratch, int column,
                          int y, int variant) {
    (void)column;
    if (team.lane == 0)
        *scratch = 0;
    team_sync(team);
    for (int x = team.lane; x < pass->source.width; x += team.size) {
        if (variant == 1)
            scratch_max(scratch, (uint32_t)load_sample(pass->source, x, y));
        else
            scratch_add(scratch, (uint32_t)load_sample(pass->source, x, y));
    }
    team_sync(team);
    if (team.lane == team.size - 1)
        pass->results[y] = *scratch;
}

BW_BLOCK_PASS(ReducePass, reduce_row, uint32_t, (Blocks{.lanes = 128, .variants = 2}))

BW_NAMESPACE_END
