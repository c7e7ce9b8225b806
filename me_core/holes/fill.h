// Replaces each node's vector, as far as it is not trusted, by what has spread to the node. An item
// is a run of nodes in one row.
#pragma once

#include "me_core/holes/holes.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct FillPass {
    Grid grid;
    Flow source, target;
    int reach;
    BW_GLOBAL const uint8_t *core;
    BW_GLOBAL const WeightedVector *spread;
    BW_GLOBAL Trust *trust; // In and out: a speck of sureness loses it.
} FillPass;

BW_KERNEL int filled_component(int own, int32_t sum, int32_t weight, int kept) {
    const int filled = (int)divide_rounded((int64_t)sum * (1 << kWeightBits), weight);
    return filled + (own - filled) * kept / kFullTrust;
}

BW_KERNEL void fill_nodes(const FillPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                          int row) {
    (void)scratch;
    const Flow source = pass->source;
    const int end = min_int((part + 1) * kNodeRun, source.columns);
    for (int column = part * kNodeRun + team.lane; column < end; column += team.size) {
        const int node = row * source.columns + column;
        int sureness = 0;
        BW_UNROLL
        for (int i = 0; i < 9; ++i)
            sureness = max_int(sureness,
                               pass->core[node_index(source, column + i % 3 - 1, row + i / 3 - 1)]);
        pass->trust[node].sureness = (uint8_t)sureness;
        const int kept = pass->trust[node].is_plain ? kFullTrust : sureness;
        Vector vector = source.vectors[node];
        if (kept < kFullTrust) {
            const WeightedVector spread = pass->spread[node];
            vector = within_reach(filled_component(vector.x, spread.x, spread.weight, kept),
                                  filled_component(vector.y, spread.y, spread.weight, kept),
                                  pass->reach);
        }
        pass->target.vectors[node] = vector;
    }
}

BW_LOCKSTEP_PASS(FillPass, fill_nodes, 32, NoScratch)

BW_NAMESPACE_END
