// Fitting the dominant motion, usually the camera's: least squares over a lattice of nodes,
// reweighted to forget those that move otherwise. Flat areas, and those that leave the picture,
// have nothing else to go by. There is one item.
#pragma once

#include "me_core/flow/affine_fit.h"
#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kLatticeSide, 16);
BW_CONSTANT(kLatticePoints, kLatticeSide *kLatticeSide);

typedef struct DominantPass {
    Grid grid;
    Level current;
    Flow flow;
    BW_GLOBAL const DominantMotion *guess; // A coarser level's, or null.
    BW_GLOBAL DominantMotion *motion;      // Out.
} DominantPass;

typedef struct DominantScratch {
    Vector vectors[kLatticePoints];
    int weights[kLatticePoints];
} DominantScratch;

BW_CONSTANT(kInlierDistance, 32); // In the last rounds; earlier ones are more lenient.
BW_CONSTANT(kFirstFitRounds, 5);
BW_CONSTANT(kLaterFitRounds, 2);
BW_CONSTANT(kFitGuesses, 32);

// With this percentage of the picture at rest, the dominant motion may be a large object's before
// a still background.
BW_CONSTANT(kBackgroundShare, 20);

// The node under a lattice point, along a side of `nodes`.
BW_KERNEL int lattice_node(int point, int nodes) {
    return (2 * point + 1) * nodes / (2 * kLatticeSide);
}

// The vector that most others are near.
BW_KERNEL Vector commonest_vector(Team team, BW_LOCAL const DominantScratch *scratch) {
    uint64_t best = UINT64_MAX;
    for (int guess = team.lane; guess < kFitGuesses; guess += team.size) {
        const int point = guess * 73 % kLatticePoints; // Spread over rows and columns.
        uint64_t spread = 0;
        for (int i = 0; i < kLatticePoints; i += 3)
            spread += (uint32_t)min_int(
                vector_distance(scratch->vectors[i], scratch->vectors[point]), 4 * kInlierDistance);
        best = min_u64(best, spread * kLatticePoints + (uint32_t)point);
    }
    return scratch->vectors[team_min(team, best) % kLatticePoints];
}

BW_KERNEL bool has_still_background(Team team, BW_LOCAL const DominantScratch *scratch) {
    uint32_t still = 0;
    for (int i = team.lane; i < kLatticePoints; i += team.size)
        still += is_at_rest(scratch->vectors[i]);
    return 100 * (int)team_sum(team, still) >= kBackgroundShare * kLatticePoints;
}

// Positions are in nodes, under 2^10; vectors are under 2^13, and weights under 2^8.
BW_KERNEL FitSums sum_inliers(Flow flow, Team team, BW_LOCAL const DominantScratch *scratch,
                              DominantMotion motion, int tolerance) {
    FitSums sums = no_points();
    for (int i = team.lane; i < kLatticePoints; i += team.size) {
        const int x = lattice_node(i % kLatticeSide, flow.columns);
        const int y = lattice_node(i / kLatticeSide, flow.rows);
        const Vector vector = scratch->vectors[i];
        const int error =
            vector_distance(vector, dominant_vector(motion, flow, x, y, kMaxRange * kFlowUnit));
        add_point(&sums, scratch->weights[i] * max_int(tolerance - error, 0) / tolerance, x, y,
                  vector.x, vector.y);
    }
    join_points(team, &sums);
    return sums;
}

BW_KERNEL DominantMotion fit_motion(Flow flow, const FitSums *sums) {
    const AffineFit fit = solve_fit(sums);
    DominantMotion motion = {{0, 0}, {0, 0}, {0, 0}, false};
    for (int axis = 0; axis < 2; ++axis) {
        const int64_t corner = fit.origin[axis] - (fit.across[axis] + fit.down[axis]) / 2;
        motion.origin[axis] = corner * (1 << flow.level) / 16;
        motion.across[axis] = fit.across[axis] * (16 >> flow.log2_step);
        motion.down[axis] = fit.down[axis] * (16 >> flow.log2_step);
    }
    return motion;
}

BW_KERNEL void fit_dominant(const DominantPass *pass, Team team, BW_LOCAL DominantScratch *scratch,
                            int item_x, int item_y) {
    (void)item_x;
    (void)item_y;
    const Flow flow = pass->flow;
    for (int i = team.lane; i < kLatticePoints; i += team.size) {
        const int column = lattice_node(i % kLatticeSide, flow.columns);
        const int row = lattice_node(i / kLatticeSide, flow.rows);
        scratch->vectors[i] = flow.vectors[row * flow.columns + column];
        scratch->weights[i] =
            texture_of(lone_lane(), pass->current, window_of_node(flow, column, row)) / 64;
    }
    team_sync(team);

    DominantMotion motion = {{0, 0}, {0, 0}, {0, 0}, false};
    if (pass->guess) {
        motion = *pass->guess;
    } else {
        const Vector commonest = commonest_vector(team, scratch);
        motion.origin[0] = (int64_t)commonest.x * (256 << flow.level);
        motion.origin[1] = (int64_t)commonest.y * (256 << flow.level);
    }
    for (int left = pass->guess ? kLaterFitRounds : kFirstFitRounds; left > 0; --left) {
        const FitSums sums =
            sum_inliers(flow, team, scratch, motion, kInlierDistance * max_int(left - 1, 1));
        if (sums.weight > 0)
            motion = fit_motion(flow, &sums);
    }
    motion.is_camera = flow.level <= kOverviewLevel && !has_still_background(team, scratch);
    if (team.lane == 0)
        *pass->motion = motion;
}

BW_LOCKSTEP_PASS(DominantPass, fit_dominant, 32, DominantScratch)

BW_NAMESPACE_END
