// Gives each node the best vector of the parts of its scan. An item is a row of nodes.
#pragma once

#include "me_core/flow/scan.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct JoinScansPass {
    Grid grid;
    BW_GLOBAL const uint64_t *keys;
    Flow target;
    int parts, reach;
} JoinScansPass;

BW_KERNEL void join_scans(const JoinScansPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                          int item_x, int row) {
    (void)scratch;
    (void)item_x;
    for (int column = team.lane; column < pass->target.columns; column += team.size) {
        const int node = row * pass->target.columns + column;
        uint64_t best = UINT64_MAX;
        for (int part = 0; part < pass->parts; ++part)
            best = min_u64(best, pass->keys[node * pass->parts + part]);
        pass->target.vectors[node] = vector_of_key(best, pass->reach);
    }
}

BW_LOCKSTEP_PASS(JoinScansPass, join_scans, 32, NoScratch)

BW_NAMESPACE_END
