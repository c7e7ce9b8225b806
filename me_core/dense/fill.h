// Replaces each cell's vector, as far as it is not trusted, by what has spread to the cell. An item
// is a run of cells in one row.
#pragma once

#include "me_core/dense/weigh.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct FillPass {
    Grid grid;
    Flow source, target;
    BW_GLOBAL const DominantMotion *dominant;
    int reach;
    BW_GLOBAL const uint8_t *core;
    BW_GLOBAL const WeightedVector *spread;
    BW_GLOBAL Trust *trust; // In and out: a speck of agreement loses it.
} FillPass;

BW_KERNEL int filled_component(int own, int dominant, int32_t sum, int32_t weight, int kept) {
    const int filled = dominant + quotient_rounded(sum, weight);
    return filled + (own - filled) * kept / kFullTrust;
}

BW_KERNEL void fill_cells(const FillPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                          int row) {
    (void)scratch;
    const Flow source = pass->source;
    const int end = min_int((part + 1) * kCellRun, source.columns);
    for (int column = part * kCellRun + team.lane; column < end; column += team.size) {
        const int cell = row * source.columns + column;
        int kept = 0;
        BW_UNROLL
        for (int i = 0; i < 9; ++i)
            kept =
                max_int(kept, pass->core[node_index(source, column + i % 3 - 1, row + i / 3 - 1)]);
        const Vector own = source.vectors[cell];
        const Vector dominant = dominant_vector(*pass->dominant, source, column, row, pass->reach);
        const WeightedVector spread = pass->spread[cell];
        pass->trust[cell].agreement = (uint8_t)kept;
        pass->target.vectors[cell] = within_reach(
            filled_component(own.x, dominant.x, spread.x, spread.weight, kept),
            filled_component(own.y, dominant.y, spread.y, spread.weight, kept), pass->reach);
    }
}

BW_PASS(FillPass, fill_cells, 32, NoScratch)

BW_NAMESPACE_END
