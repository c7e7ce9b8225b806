// Gives each cell the weight with which its vector spreads into the holes around it. An item is a
// run of cells in one row.
#pragma once

#include "me_core/dense/check.h"

BW_NAMESPACE_BEGIN(bw::me)

// What spreads is a vector's difference from the dominant motion, so that a hole in a zoom or a
// turn continues it. x and y are that difference times the weight.
typedef struct WeightedVector {
    int32_t x, y, weight;
} WeightedVector;

typedef struct WeighPass {
    Grid grid;
    Flow flow;
    BW_GLOBAL const DominantMotion *dominant;
    int reach;
    BW_GLOBAL const Trust *trust;
    // Out, one a cell:
    BW_GLOBAL uint8_t *core; // The least agreement around it. Chance agrees only in specks.
    BW_GLOBAL WeightedVector *weighted;
} WeighPass;

// A weight is under 2^15, and a difference at most that. Far from any trusted cell, the least
// weight leaves a mean of the vectors that were found there.
BW_CONSTANT(kLeastFillWeight, 8);
BW_CONSTANT(kMatchWeightFloor, 48);

BW_KERNEL void weigh_cells(const WeighPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                           int row) {
    (void)scratch;
    const Flow flow = pass->flow;
    const int end = min_int((part + 1) * kCellRun, flow.columns);
    for (int column = part * kCellRun + team.lane; column < end; column += team.size) {
        const int cell = row * flow.columns + column;
        int core = kFullTrust;
        BW_UNROLL
        for (int i = 0; i < 9; ++i)
            core = min_int(
                core, pass->trust[node_index(flow, column + i % 3 - 1, row + i / 3 - 1)].agreement);
        const int weight =
            (core * (pass->trust[cell].match + kMatchWeightFloor) >> 2) + kLeastFillWeight;
        const Vector dominant = dominant_vector(*pass->dominant, flow, column, row, pass->reach);
        const WeightedVector weighted = {weight * (flow.vectors[cell].x - dominant.x),
                                         weight * (flow.vectors[cell].y - dominant.y), weight};
        pass->core[cell] = (uint8_t)core;
        pass->weighted[cell] = weighted;
    }
}

BW_PASS(WeighPass, weigh_cells, 32, NoScratch)

BW_NAMESPACE_END
