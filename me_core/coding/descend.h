// Finds each tile a whole-pixel vector. It starts from the cheapest that any smaller picture has
// for the tile or its neighbours, and goes downhill from there.
#pragma once

#include "me_core/coding/grid_matches.h"
#include "me_core/distortion.h"
#include "me_core/passes/exhaustive.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kCoarseLevels, 3);
BW_CONSTANT(kMaxDescentSteps, 6);

typedef struct DescendPass {
    Grid grid; // Tiles.
    Plane current, reference;
    CostModel model;
    int range;
    GridMatches coarse[kCoarseLevels];
    GridMatches tiles; // Out: 8x8 at level 0.
} DescendPass;

// Bits count from zero, which keeps flat areas still.
BW_KERNEL uint64_t tile_key(const DescendPass *pass, int x, int y, int dx, int dy) {
    const Vector vector = clamp_vector(dx, dy, pass->range);
    const TileCells cells =
        tile_distortion(pass->model.metric, pass->current, pass->reference, x, y, vector);
    const uint64_t cost = rate_cost(pass->model, vector_bits(vector, make_vector(0, 0))) +
                          cells.cell[0] + cells.cell[1] + cells.cell[2] + cells.cell[3];
    return candidate_key(cost, candidate_rank(vector.x / 4, vector.y / 4, pass->range));
}

BW_KERNEL void descend_tile(const DescendPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int column, int row) {
    (void)scratch;
    const int x = column * kTileSize;
    const int y = row * kTileSize;

    uint64_t best = tile_key(pass, x, y, 0, 0);
    for (int i = team.lane; i < 9 * kCoarseLevels; i += team.size) {
        const GridMatches grid = pass->coarse[i / 9];
        const Vector vector = match_covering(grid, x, y, i % 3 - 1, i / 3 % 3 - 1)->vector;
        const int scale = 1 << grid.level;
        best = min_u64(best, tile_key(pass, x, y, vector.x * scale, vector.y * scale));
    }
    best = team_min(team, best);

    uint64_t before = UINT64_MAX;
    for (int step = 0; step < kMaxDescentSteps && best != before; ++step) {
        before = best;
        const Vector centre = match_of_key(before, pass->range, make_vector(0, 0)).vector;
        for (int i = team.lane; i < kRingSize; i += team.size) {
            const Vector offset = ring_offset(i);
            best = min_u64(best,
                           tile_key(pass, x, y, centre.x + 4 * offset.x, centre.y + 4 * offset.y));
        }
        best = team_min(team, best);
    }
    if (team.lane == 0)
        *match_covering(pass->tiles, x, y, 0, 0) =
            match_of_key(best, pass->range, make_vector(0, 0));
}

BW_PASS(DescendPass, descend_tile, 8, NoScratch)

BW_NAMESPACE_END
