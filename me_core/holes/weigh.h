// Gives each node the weight with which its vector spreads into the holes around it, and sums how
// the trusted vectors change from node to node. An item is a region.
#pragma once

#include "me_core/flow/evidence.h"
#include "me_core/holes/holes.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct WeighPass {
    Grid grid;
    Flow flow;
    Plane guide; // Luma with a sample a node.
    BW_GLOBAL const Trust *trust;
    BW_GLOBAL const uint32_t *evidence; // May be null.
    // Out, one a node:
    BW_GLOBAL uint8_t *core; // The least sureness around it. Chance is sure only in specks.
    BW_GLOBAL WeightedVector *weighted;
    BW_GLOBAL WeightedVector *changes; // Out: over kTrendSpan nodes, laid out like the trends.
} WeighPass;

typedef struct WeighScratch {
    uint8_t sureness[kRegionNodes + 2][kRegionNodes + 2];
    uint8_t core[kRegionNodes][kRegionNodes];
} WeighScratch;

// A weight is under 2^15, and a vector at most 2^14. Far from any trusted node, the least weight
// leaves a mean of the vectors that were found there, or rest if the camera shows no motion.
BW_CONSTANT(kLeastFillWeight, 6);
BW_CONSTANT(kMatchWeightFloor, 48);

// This many 256ths pass between two nodes that are equally bright...
BW_CONSTANT(kFlatCarry, 240);
// ...and half as many across this step in luma.
BW_CONSTANT(kHalvingStep, 5);

BW_CONSTANT(kTrendSpan, 4);       // A change is measured over this many nodes...
BW_CONSTANT(kSteepestTrend, 200); // ...and one of more than this is an object's edge.

BW_KERNEL uint16_t carry_between(int luma, int other) {
    const int step = abs_int(luma - other);
    const int carry = kFlatCarry >> min_int(step / kHalvingStep, 8);
    return (uint16_t)(carry - carry * (step % kHalvingStep) / (2 * kHalvingStep));
}

BW_KERNEL void weigh_node(const WeighPass *pass, int column, int row, int core, bool is_still) {
    const int node = row * pass->flow.columns + column;
    const int earned = core * (pass->trust[node].match + kMatchWeightFloor) >> 2;
    const int own = is_still ? earned : earned + kLeastFillWeight;
    const Vector vector = pass->flow.vectors[node];
    BW_GLOBAL const uint8_t *luma = row8(pass->guide, row) + column;
    WeightedVector weighted = {own * vector.x, own * vector.y,
                               (earned + kLeastFillWeight) << kWeightBits, 0, 0};
    if (column > 0)
        weighted.carry_left = carry_between(luma[0], luma[-1]);
    if (row > 0)
        weighted.carry_above = carry_between(luma[0], luma[-pass->guide.stride]);
    pass->core[node] = (uint8_t)core;
    pass->weighted[node] = weighted;
}

// `area` is the region's, in nodes. Every other line of it is enough.
BW_KERNEL WeightedVector sum_changes(Flow flow, Team team, BW_LOCAL const WeighScratch *scratch,
                                     Rectangle area, bool is_vertical) {
    const int dx = is_vertical ? 0 : kTrendSpan;
    const int dy = kTrendSpan - dx;
    WeightedVector sum = {0, 0, 0, 0, 0};
    for (int i = team.lane; i < kRegionNodes * kRegionNodes / 4; i += team.size) {
        const int x = 2 * (i % (kRegionNodes / 2));
        const int y = 2 * (i / (kRegionNodes / 2));
        if (x + dx >= area.width || y + dy >= area.height)
            continue;
        const Vector a = flow.vectors[(area.y + y) * flow.columns + area.x + x];
        const Vector b = flow.vectors[(area.y + y + dy) * flow.columns + area.x + x + dx];
        const int sureness = min_int(scratch->core[y][x], scratch->core[y + dy][x + dx]);
        const int weight = vector_distance(a, b) <= kSteepestTrend ? sureness >> 4 : 0;
        sum.x += weight * (b.x - a.x);
        sum.y += weight * (b.y - a.y);
        sum.weight += weight;
    }
    sum.x = (int32_t)team_sum(team, (uint32_t)sum.x);
    sum.y = (int32_t)team_sum(team, (uint32_t)sum.y);
    sum.weight = (int32_t)team_sum(team, (uint32_t)sum.weight);
    return sum;
}

BW_KERNEL void weigh_region(const WeighPass *pass, Team team, BW_LOCAL WeighScratch *scratch,
                            int region_x, int region_y) {
    const Flow flow = pass->flow;
    const int left = region_x * kRegionNodes;
    const int top = region_y * kRegionNodes;
    const Rectangle area = {left, top, min_int(kRegionNodes, flow.columns - left),
                            min_int(kRegionNodes, flow.rows - top)};
    const int side = kRegionNodes + 2;
    for (int i = team.lane; i < side * side; i += team.size)
        scratch->sureness[i / side][i % side] =
            pass->trust[node_index(flow, left - 1 + i % side, top - 1 + i / side)].sureness;
    team_sync(team);

    const bool is_still = pass->evidence && !is_evident(pass->evidence);
    for (int i = team.lane; i < kRegionNodes * area.height; i += team.size) {
        const int x = i % kRegionNodes;
        const int y = i / kRegionNodes;
        int core = kFullTrust;
        BW_UNROLL
        for (int j = 0; j < 9; ++j)
            core = min_int(core, scratch->sureness[y + j / 3][x + j % 3]);
        scratch->core[y][x] = (uint8_t)core;
        if (x < area.width)
            weigh_node(pass, left + x, top + y, core, is_still);
    }
    team_sync(team);

    for (int axis = 0; axis < 2; ++axis) {
        const WeightedVector sum = sum_changes(flow, team, scratch, area, axis);
        if (team.lane == 0)
            pass->changes[2 * (region_y * pass->grid.columns + region_x) + axis] = sum;
    }
}

BW_LOCKSTEP_PASS(WeighPass, weigh_region, 32, WeighScratch)

BW_NAMESPACE_END
