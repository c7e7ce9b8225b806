// Finds each region's trends, so that a hole in a road, a turn or a zoom can continue them. It
// pools the changes in the regions around, and leans to the dominant motion where they are few. An
// item is one trend.
#pragma once

#include "me_core/holes/weigh.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct TrendPass {
    Grid grid;
    int log2_step; // The flow's.
    BW_GLOBAL const WeightedVector *changes;
    BW_GLOBAL const DominantMotion *dominant;
    BW_GLOBAL Trend *trends; // Out.
} TrendPass;

BW_CONSTANT(kTrendRadius, 3); // A region's weight falls to a quarter with each step away.
BW_CONSTANT(kDominantTrendWeight, 4000);

// `slope` is the dominant motion's.
BW_KERNEL int32_t pooled_trend(const TrendPass *pass, int64_t change, int64_t weight,
                               int64_t slope) {
    const int per_span = (1 << kTrendBits) / kTrendSpan;
    const int64_t expected = slope * (1 << (kTrendBits + pass->log2_step)) >> 16;
    const int64_t trend = divide_rounded(change * per_span + kDominantTrendWeight * expected,
                                         weight + kDominantTrendWeight);
    return clamp_int((int)trend, -kSteepestTrend * per_span, kSteepestTrend * per_span);
}

BW_KERNEL void find_trend(const TrendPass *pass, Team team, BW_LOCAL NoScratch *scratch, int item,
                          int region_y) {
    (void)scratch;
    const int side = 2 * kTrendRadius + 1;
    int64_t change_x = 0, change_y = 0, weight = 0;
    for (int i = team.lane; i < side * side; i += team.size) {
        const int dx = i % side - kTrendRadius;
        const int dy = i / side - kTrendRadius;
        const int x = item + 2 * dx;
        const int y = region_y + dy;
        if (x < 0 || y < 0 || x >= pass->grid.columns || y >= pass->grid.rows)
            continue;
        const WeightedVector sum = pass->changes[y * pass->grid.columns + x];
        const int64_t nearness = 256 >> 2 * max_int(abs_int(dx), abs_int(dy));
        change_x += nearness * sum.x;
        change_y += nearness * sum.y;
        weight += nearness * sum.weight;
    }
    weight = signed_team_sum(team, weight);
    BW_GLOBAL const int64_t *slope = item % 2 ? pass->dominant->down : pass->dominant->across;
    const Trend trend = {pooled_trend(pass, signed_team_sum(team, change_x), weight, slope[0]),
                         pooled_trend(pass, signed_team_sum(team, change_y), weight, slope[1])};
    if (team.lane == 0)
        pass->trends[region_y * pass->grid.columns + item] = trend;
}

BW_LOCKSTEP_PASS(TrendPass, find_trend, 16, NoScratch)

BW_NAMESPACE_END
