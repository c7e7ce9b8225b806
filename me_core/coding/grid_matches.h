// The matches that the pyramid search for the cheapest vectors hands from one pass to the next.
#pragma once

#include "me_core/cost.h"
#include "me_core/geometry.h"

BW_NAMESPACE_BEGIN(bw::me)

// The matches of a fixed grid on a picture that is 2^level times smaller.
typedef struct GridMatches {
    Layout layout;
    BW_GLOBAL Match *matches;
    int level;
} GridMatches;

// The match of the grid's block that covers a pixel of the full picture, or that of a neighbour.
BW_KERNEL BW_GLOBAL Match *match_covering(GridMatches grid, int x, int y, int right, int down) {
    const Layout layout = grid.layout;
    x = clamp_int((x >> grid.level) + right * layout.block, 0, layout.width - 1);
    y = clamp_int((y >> grid.level) + down * layout.block, 0, layout.height - 1);
    return grid.matches + first_slot_of_ctu(layout, x / kCtuSize, y / kCtuSize) +
           grid_slot_at(layout, x % kCtuSize, y % kCtuSize);
}

BW_NAMESPACE_END
