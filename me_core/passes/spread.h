// Gives each cell the vector of its chosen PU into that PU's best reference in one direction.
#pragma once

#include "me_core/passes/predictors.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct SpreadPass {
    Grid grid; // CTUs.
    Layout layout;
    BW_GLOBAL const Partition *partitions;
    MatchTables tables;
    int direction;
    BW_GLOBAL Vector *cell_vectors; // Out.
} SpreadPass;

BW_KERNEL void spread_vectors(const SpreadPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                              int ctu_x, int ctu_y) {
    (void)scratch;
    const int ctu = ctu_y * pass->grid.columns + ctu_x;
    for (int cell = team.lane; cell < kCellsPerCtu; cell += team.size) {
        const int x = ctu_x * kCtuSize + cell % kCellsAcross * kCellSize;
        const int y = ctu_y * kCtuSize + cell / kCellsAcross * kCellSize;
        if (x >= pass->layout.width || y >= pass->layout.height)
            continue;
        const int index = ctu * pass->layout.slots + pass->partitions[ctu].cell_slots[cell];
        const int reference = best_reference(&pass->tables, pass->direction, index);
        pass->cell_vectors[cell_in_picture(pass->layout, x, y)] =
            pass->tables.matches[reference][index].vector;
    }
}

BW_PASS(SpreadPass, spread_vectors, 32, NoScratch)

BW_NAMESPACE_END
