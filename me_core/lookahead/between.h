// The cost of each block of a picture when it is predicted from an earlier picture and the newest.
#pragma once

#include "me_core/lookahead/halves.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct BetweenPass {
    Grid grid; // Blocks. The rows of each pair follow those of the one before.
    RecentPlanes halves;
    // Each picture's searches, from when it was the newest.
    BW_GLOBAL const BlockCost *searches[kMaxLookaheadReach];
    BW_GLOBAL uint32_t *costs; // Out.
} BetweenPass;

// Both are distances from the newest picture, and `first` is the greater.
BW_FUNCTION int pair_number(int first, int middle) {
    return (first - 1) * (first - 2) / 2 + middle - 1;
}

BW_KERNEL void cost_between(const BetweenPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int column, int stacked_row) {
    (void)team;
    (void)scratch;
    const int rows = divide_up(pass->halves.shape.height, kTileSize);
    const int pair = stacked_row / rows;
    int first = 2;
    while (pair_number(first + 1, 1) <= pair)
        ++first;
    const int middle = pair - pair_number(first, 1) + 1;

    const int count = rows * pass->grid.columns;
    const int index = stacked_row % rows * pass->grid.columns + column;
    const int x = column * kTileSize;
    const int y = stacked_row % rows * kTileSize;
    const Vector zero = make_vector(0, 0);
    const Vector backward =
        pass->searches[middle][search_number(first - middle, false) * count + index].vector;
    const Vector forward = pass->searches[0][search_number(middle, true) * count + index].vector;

    int16_t block[kTileSamples], earlier[kTileSamples], later[kTileSamples];
    fetch_half_block(recent_plane(&pass->halves, middle), x, y, zero, block);
    int least = INT32_MAX;
    BW_KEEP_LOOP
    for (int moves = 0; moves < 2; ++moves) {
        fetch_half_block(recent_plane(&pass->halves, first), x, y, moves ? backward : zero,
                         earlier);
        fetch_half_block(recent_plane(&pass->halves, 0), x, y, moves ? forward : zero, later);
        for (int i = 0; i < kTileSamples; ++i)
            earlier[i] = (int16_t)((earlier[i] + later[i] + 1) >> 1);
        least = min_int(least, half_block_satd(block, earlier));
    }
    pass->costs[pair * count + index] = (uint32_t)least;
}

BW_PASS(BetweenPass, cost_between, 1, NoScratch)

BW_NAMESPACE_END
