// A plane is covered with blocks several times over, each time at another offset. Each covering
// gives every sample a vote on how it should change.
#pragma once

#include "temporal/denoise/strip.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kFullVote, 4096);

// The change in the high half, and a weight of 1 to kFullVote in the low one.
typedef int32_t Vote;

typedef struct Votes {
    BW_GLOBAL Vote *all;
    int coverings; // 2, 4 or 8.
    Grid strips;   // Of each covering.
} Votes;

BW_FUNCTION Grid strips_of(Plane plane) {
    const Grid strips = {divide_up(plane.width + kBlock - 1, kStrip),
                         divide_up(plane.height + kBlock - 1, kBlock)};
    return strips;
}

// How far a covering begins before the picture. The offsets form an even lattice.
BW_FUNCTION Corner offset_of(int coverings, int covering) {
    const int along = covering * kBlock / coverings;
    const int slope = coverings == 8 ? 3 : 1;
    const Corner offset = {
        coverings == 4 ? (covering % 2 * 4 + covering / 2 * 2) : along * slope % kBlock, along};
    return offset;
}

// An item of a pass that votes is a strip. The rows of each covering follow those of the one
// before.
BW_FUNCTION Corner corner_of_strip(Votes votes, int column, int row) {
    const Corner offset = offset_of(votes.coverings, row / votes.strips.rows);
    const Corner corner = {column * kStrip - offset.x, row % votes.strips.rows * kBlock - offset.y};
    return corner;
}

// The votes of a row of the picture, from its column 0.
BW_FUNCTION BW_GLOBAL Vote *row_of_votes(Votes votes, int covering, int y) {
    const Corner offset = offset_of(votes.coverings, covering);
    const ptrdiff_t row = covering * votes.strips.rows * kBlock + y + offset.y;
    return votes.all + row * votes.strips.columns * kStrip + offset.x;
}

// Of the strip at that item, and the calling lane's own columns.
BW_KERNEL BW_GLOBAL Vote *votes_of_strip(Votes votes, Team team, int column, int row, int y) {
    return votes.all + (((ptrdiff_t)row * kBlock + y) * votes.strips.columns + column) * kStrip +
           team.lane;
}

BW_FUNCTION Vote make_vote(int change, int weight) {
    return clamp_int(change, -0x7fff, 0x7fff) * 0x10000 + weight;
}

BW_NAMESPACE_END
