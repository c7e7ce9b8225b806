// Solving: a node pools the constraints of the nodes around it that move alike, and takes the
// vector that meets them best. Where they say little it follows their vectors, and a little the
// dominant motion. An item is a group of nodes.
#pragma once

#include "me_core/flow/linearise.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kSolveNodes, kGroupColumns *kGroupRows);
BW_CONSTANT(kPoolRadius, 2);
BW_CONSTANT(kPoolColumns, kGroupColumns + 2 * kPoolRadius);
BW_CONSTANT(kPoolNodes, kPoolColumns *(kGroupRows + 2 * kPoolRadius));

typedef struct SolvePass {
    Grid grid;
    Flow source, target;
    BW_GLOBAL const Constraint *constraints;
    BW_GLOBAL const DominantMotion *dominant; // May be null.
    int reach;
    int stiffness; // The pull of the neighbours' vectors, on the scale of a constraint.
    int likeness;  // Vectors this far apart do not move alike.
    int pull;      // That of the dominant motion.
    int dead_zone; // A vector no longer than this becomes zero.
} SolvePass;

typedef struct SolveScratch {
    int32_t vector_x[kPoolNodes], vector_y[kPoolNodes];
    int32_t xx[kPoolNodes], xy[kPoolNodes], yy[kPoolNodes];
    uint32_t x[kPoolNodes], y[kPoolNodes];
    int32_t sum_xx[kSolveNodes], sum_xy[kSolveNodes], sum_yy[kSolveNodes];
    uint32_t sum_x[kSolveNodes], sum_y[kSolveNodes];
    int32_t weights[kSolveNodes];
} SolveScratch;

BW_CONSTANT(kDominantLikeness, 32); // Its pull fades out at this distance.

// Stiffness is one more constraint of each node: that the vector is the one it has.
BW_KERNEL void load_pool(const SolvePass *pass, Team team, BW_LOCAL SolveScratch *scratch, int left,
                         int top) {
    for (int i = team.lane; i < kPoolNodes; i += team.size) {
        const int node = node_index(pass->source, left - kPoolRadius + i % kPoolColumns,
                                    top - kPoolRadius + i / kPoolColumns);
        const Vector vector = pass->source.vectors[node];
        const Constraint constraint = pass->constraints[node];
        scratch->vector_x[i] = vector.x;
        scratch->vector_y[i] = vector.y;
        scratch->xx[i] = constraint.xx + pass->stiffness;
        scratch->xy[i] = constraint.xy;
        scratch->yy[i] = constraint.yy + pass->stiffness;
        scratch->x[i] = constraint.x + (uint32_t)(pass->stiffness * vector.x);
        scratch->y[i] = constraint.y + (uint32_t)(pass->stiffness * vector.y);
    }
}

// Weights fall off with distance in the picture and between the vectors.
BW_KERNEL void pool_constraints(BW_LOCAL SolveScratch *scratch, int likeness, int column, int row) {
    const int centre = (row + kPoolRadius) * kPoolColumns + column + kPoolRadius;
    const int falloff = 1024 / likeness;
    Constraint sum = {0, 0, 0, 0, 0};
    int total = 0;
    BW_UNROLL
    for (int dy = -kPoolRadius; dy <= kPoolRadius; ++dy) {
        BW_UNROLL
        for (int dx = -kPoolRadius; dx <= kPoolRadius; ++dx) {
            const int at = centre + dy * kPoolColumns + dx;
            const int distance = abs_int(scratch->vector_x[at] - scratch->vector_x[centre]) +
                                 abs_int(scratch->vector_y[at] - scratch->vector_y[centre]);
            const int nearness = (kPoolRadius + 1 - abs_int(dx)) * (kPoolRadius + 1 - abs_int(dy));
            const int weight = max_int(likeness - distance, 0) * (nearness * falloff) >> 8;
            sum.xx += weight * scratch->xx[at];
            sum.xy += weight * scratch->xy[at];
            sum.yy += weight * scratch->yy[at];
            sum.x += (uint32_t)weight * scratch->x[at];
            sum.y += (uint32_t)weight * scratch->y[at];
            total += weight;
        }
    }
    const int at = row * kGroupColumns + column;
    scratch->sum_xx[at] = sum.xx;
    scratch->sum_xy[at] = sum.xy;
    scratch->sum_yy[at] = sum.yy;
    scratch->sum_x[at] = sum.x;
    scratch->sum_y[at] = sum.y;
    scratch->weights[at] = total;
}

BW_KERNEL void solve_node(const SolvePass *pass, BW_LOCAL const SolveScratch *scratch, int at,
                          int column, int row) {
    const int node = row * pass->source.columns + column;
    const Vector own = pass->source.vectors[node];
    int64_t xx = scratch->sum_xx[at];
    int64_t yy = scratch->sum_yy[at];
    const int64_t xy = scratch->sum_xy[at];
    int64_t x = (int32_t)(scratch->sum_x[at] - (uint32_t)(xx * own.x + xy * own.y));
    int64_t y = (int32_t)(scratch->sum_y[at] - (uint32_t)(xy * own.x + yy * own.y));
    if (pass->dominant) {
        const Vector dominant =
            dominant_vector(*pass->dominant, pass->source, column, row, pass->reach);
        const int likeness = max_int(kDominantLikeness - vector_distance(dominant, own), 0);
        const int64_t pull = scratch->weights[at] * pass->pull * likeness / kDominantLikeness;
        xx += pull;
        yy += pull;
        x += pull * (dominant.x - own.x);
        y += pull * (dominant.y - own.y);
    }
    const int64_t determinant = xx * yy - xy * xy;
    const Vector solved =
        determinant <= 0
            ? own
            : within_reach(own.x + solver_step(yy * x - xy * y, determinant),
                           own.y + solver_step(xx * y - xy * x, determinant), pass->reach);
    const Vector rest = make_vector(0, 0);
    pass->target.vectors[node] = vector_distance(solved, rest) <= pass->dead_zone ? rest : solved;
}

BW_KERNEL void solve(const SolvePass *pass, Team team, BW_LOCAL SolveScratch *scratch, int group_x,
                     int group_y) {
    const int left = group_x * kGroupColumns;
    const int top = group_y * kGroupRows;
    load_pool(pass, team, scratch, left, top);
    team_sync(team);
    // Lanes share out rows and columns both, and a lone lane gets a row loop that vectorises.
    const int across = min_int(team.size, kGroupColumns);
    for (int row = team.lane / across; row < kGroupRows; row += team.size / across)
        for (int column = team.lane % across; column < kGroupColumns; column += across)
            pool_constraints(scratch, pass->likeness, column, row);
    team_sync(team);
    for (int at = team.lane; at < kGroupColumns * kGroupRows; at += team.size) {
        const int column = left + at % kGroupColumns;
        const int row = top + at / kGroupColumns;
        if (column < pass->source.columns && row < pass->source.rows)
            solve_node(pass, scratch, at, column, row);
    }
}

BW_LOCKSTEP_PASS(SolvePass, solve, 32, SolveScratch)

BW_NAMESPACE_END
