// Starts the lookahead's searches: tries every vector near zero for each tile of a small picture.
#pragma once

#include "me_core/distortion.h"
#include "me_core/lookahead/halves.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kScoutLevel, 3); // Of the pyramid.
BW_CONSTANT(kScoutRange, 12);
BW_CONSTANT(kScoutSide, 2 * kScoutRange + 1);

typedef struct ScoutPass {
    Grid grid; // Tiles. The rows of each search follow those of the one before.
    RecentPlanes small;
    BW_GLOBAL BlockCost *tiles; // Out. The vectors are for the half-size picture.
} ScoutPass;

BW_KERNEL void scout_tile(const ScoutPass *pass, Team team, BW_LOCAL NoScratch *scratch, int column,
                          int row) {
    (void)scratch;
    const int rows = divide_up(pass->small.shape.height, kTileSize);
    const Plane current = recent_plane(&pass->small, current_of_search(row / rows));
    const Plane reference = recent_plane(&pass->small, reference_of_search(row / rows));
    uint64_t best = UINT64_MAX;
    for (int place = team.lane; place < kScoutSide * kScoutSide; place += team.size) {
        const int x = place % kScoutSide - kScoutRange;
        const int y = place / kScoutSide - kScoutRange;
        const TileCells cells = tile_distortion(kSad, current, reference, column * kTileSize,
                                                row % rows * kTileSize, make_vector(4 * x, 4 * y));
        const uint64_t cost = cells.cell[0] + cells.cell[1] + cells.cell[2] + cells.cell[3] +
                              (uint32_t)(2 * (abs_int(x) + abs_int(y)));
        best = min_u64(best, cost << 16 | (uint32_t)place);
    }
    best = team_min(team, best);
    const int place = (uint16_t)best;
    const int unit = 4 << (kScoutLevel - 1);
    const BlockCost found = {make_vector(unit * (place % kScoutSide - kScoutRange),
                                         unit * (place / kScoutSide - kScoutRange)),
                             (uint32_t)(best >> 16)};
    if (team.lane == 0)
        pass->tiles[row * pass->grid.columns + column] = found;
}

BW_PASS(ScoutPass, scout_tile, 32, NoScratch)

BW_NAMESPACE_END
