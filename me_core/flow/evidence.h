// Finds the points of the lattice that confirm that the dominant motion is the background's too. A
// lone object on a plain ground sets the dominant motion, but says nothing of how the ground moves.
// An item is a row of the lattice.
#pragma once

#include "me_core/flow/dominant.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct EvidencePass {
    Grid grid;
    LevelPair pair;
    Flow flow; // Only its nodes' places count.
    BW_GLOBAL const DominantMotion *dominant;
    BW_GLOBAL uint32_t *evidence; // Out: a bit for each point, and a word for each row.
} EvidencePass;

// A point of the lattice confirms the motion if it matches with it, and matches better than at
// rest, which the edge of a bar never does. Both are in 16ths of its texture.
BW_CONSTANT(kEvidenceShare, 13);
BW_CONSTANT(kEvidenceMargin, 2);

BW_KERNEL void check_dominant(const EvidencePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                              int item_x, int line) {
    (void)scratch;
    (void)item_x;
    const int row = lattice_node(line, pass->flow.rows);
    uint64_t points = 0;
    for (int point = team.lane; point < kLatticeSide; point += team.size) {
        const int column = lattice_node(point, pass->flow.columns);
        const Corner window = window_of_node(pass->flow, column, row);
        const Vector vector =
            dominant_vector(*pass->dominant, pass->flow, column, row, pass->pair.reach);
        const int texture = texture_of(lone_lane(), pass->pair.current, window);
        const int moved = mismatch_of(lone_lane(), &pass->pair, window, vector);
        const int at_rest = mismatch_of(lone_lane(), &pass->pair, window, make_vector(0, 0));
        if (16 * moved < kEvidenceShare * texture &&
            16 * (at_rest - moved) > kEvidenceMargin * texture)
            points |= 1U << point;
    }
    points = team_sum(team, points);
    if (team.lane == 0)
        pass->evidence[line] = (uint32_t)points;
}

// Whether half of the lattice's rows, or half of its columns, have two such points or more.
BW_KERNEL bool is_evident(BW_GLOBAL const uint32_t *evidence) {
    uint32_t once = 0;
    uint32_t twice = 0;
    int rows = 0;
    for (int line = 0; line < kLatticeSide; ++line) {
        const uint32_t points = evidence[line];
        rows += (points & (points - 1)) != 0;
        twice |= once & points;
        once |= points;
    }
    int columns = 0;
    for (int point = 0; point < kLatticeSide; ++point)
        columns += (int)(twice >> point & 1);
    return 2 * max_int(rows, columns) >= kLatticeSide;
}

BW_LOCKSTEP_PASS(EvidencePass, check_dominant, 16, NoScratch)

BW_NAMESPACE_END
