// Spreads weighted vectors along rows or columns of nodes, there and back, with a recursive filter
// that an edge in the picture stops. An item is a line.
#pragma once

#include "me_core/holes/holes.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct DiffusePass {
    Grid grid; // Lines by 1.
    Grid nodes;
    BW_GLOBAL WeightedVector *weighted; // In and out.
    BW_GLOBAL const Trend *trends;
    bool is_vertical;
} DiffusePass;

BW_CONSTANT(kDiffuseSteps, 128); // What each node of a line adds to LaunchShape::steps.

// The part of a line that lies in one region. Lanes move it together, and one of them filters it.
typedef struct DiffuseScratch {
    WeightedVector nodes[kRegionNodes + 1]; // The last keeps a GPU's teams in different banks.
} DiffuseScratch;

BW_KERNEL int32_t move_towards(int32_t value, int32_t target, int carry) {
    return value + (int32_t)(((int64_t)(target - value) * carry + 128) >> 8);
}

// `own` after it has taken its share of the node before it, whose vector is carried one node on.
BW_KERNEL WeightedVector take_from(WeightedVector before, WeightedVector own, Trend trend,
                                   int direction, bool is_vertical) {
    const int carry_forwards = is_vertical ? own.carry_above : own.carry_left;
    const int carry_backwards = is_vertical ? before.carry_above : before.carry_left;
    const int carry = direction > 0 ? carry_forwards : carry_backwards;
    const int weight = direction * (before.weight >> (kWeightBits - 4));
    WeightedVector taken = own;
    taken.x =
        move_towards(own.x, before.x + shift_rounded(weight * trend.x, kTrendBits + 4), carry);
    taken.y =
        move_towards(own.y, before.y + shift_rounded(weight * trend.y, kTrendBits + 4), carry);
    taken.weight = move_towards(own.weight, before.weight, carry);
    return taken;
}

BW_KERNEL void sweep_line(const DiffusePass *pass, Team team, BW_LOCAL DiffuseScratch *scratch,
                          int line, int direction) {
    const bool is_vertical = pass->is_vertical;
    const int columns = pass->nodes.columns;
    const int length = is_vertical ? pass->nodes.rows : columns;
    const ptrdiff_t step = is_vertical ? columns : 1;
    const int parts = divide_up(length, kRegionNodes);

    WeightedVector before = {0, 0, 0, 0, 0};
    for (int done = 0; done < parts; ++done) {
        const int start = (direction > 0 ? done : parts - 1 - done) * kRegionNodes;
        const int count = min_int(kRegionNodes, length - start);
        const int x = is_vertical ? line : start;
        const int y = is_vertical ? start : line;
        const int region = y / kRegionNodes * divide_up(columns, kRegionNodes) + x / kRegionNodes;
        const Trend trend = pass->trends[2 * region + is_vertical];
        BW_GLOBAL WeightedVector *nodes = pass->weighted + y * columns + x;
        for (int i = team.lane; i < count; i += team.size)
            scratch->nodes[i] = nodes[i * step];
        team_sync(team);
        if (team.lane == 0) {
            BW_UNROLL
            for (int n = 0; n < kRegionNodes; ++n) {
                const int i = direction > 0 ? n : kRegionNodes - 1 - n;
                if (i < count) {
                    before = take_from(before, scratch->nodes[i], trend, direction, is_vertical);
                    scratch->nodes[i] = before;
                }
            }
        }
        team_sync(team);
        for (int i = team.lane; i < count; i += team.size)
            nodes[i * step] = scratch->nodes[i];
    }
}

BW_KERNEL void diffuse_line(const DiffusePass *pass, Team team, BW_LOCAL DiffuseScratch *scratch,
                            int line, int unused) {
    (void)unused;
    sweep_line(pass, team, scratch, line, 1);
    sweep_line(pass, team, scratch, line, -1);
}

BW_LOCKSTEP_PASS(DiffusePass, diffuse_line, 8, DiffuseScratch)

BW_NAMESPACE_END
