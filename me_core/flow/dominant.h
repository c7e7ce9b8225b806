// Fitting the dominant motion, usually the camera's: least squares over a lattice of nodes,
// reweighted to forget those that move otherwise. Flat areas, and those that leave the picture,
// have nothing else to go by. There is one item.
#pragma once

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

typedef struct FitSums {
    int64_t weight, x, y, xx, xy, yy;
    int64_t v[2], vx[2], vy[2];
} FitSums;

// Positions are in nodes, under 2^10; vectors are under 2^13, and weights under 2^8.
BW_KERNEL FitSums sum_inliers(Flow flow, Team team, BW_LOCAL const DominantScratch *scratch,
                              DominantMotion motion, int tolerance) {
    FitSums sums = {0, 0, 0, 0, 0, 0, {0, 0}, {0, 0}, {0, 0}};
    for (int i = team.lane; i < kLatticePoints; i += team.size) {
        const int x = lattice_node(i % kLatticeSide, flow.columns);
        const int y = lattice_node(i / kLatticeSide, flow.rows);
        const Vector vector = scratch->vectors[i];
        const int error =
            vector_distance(vector, dominant_vector(motion, flow, x, y, kMaxRange * kFlowUnit));
        const int64_t weight = scratch->weights[i] * max_int(tolerance - error, 0) / tolerance;
        sums.weight += weight;
        sums.x += weight * x;
        sums.y += weight * y;
        sums.xx += weight * x * x;
        sums.xy += weight * x * y;
        sums.yy += weight * y * y;
        for (int axis = 0; axis < 2; ++axis) {
            const int64_t v = weight * (axis ? vector.y : vector.x);
            sums.v[axis] += v;
            sums.vx[axis] += v * x;
            sums.vy[axis] += v * y;
        }
    }
    sums.weight = signed_team_sum(team, sums.weight);
    sums.x = signed_team_sum(team, sums.x);
    sums.y = signed_team_sum(team, sums.y);
    sums.xx = signed_team_sum(team, sums.xx);
    sums.xy = signed_team_sum(team, sums.xy);
    sums.yy = signed_team_sum(team, sums.yy);
    for (int axis = 0; axis < 2; ++axis) {
        sums.v[axis] = signed_team_sum(team, sums.v[axis]);
        sums.vx[axis] = signed_team_sum(team, sums.vx[axis]);
        sums.vy[axis] = signed_team_sum(team, sums.vy[axis]);
    }
    return sums;
}

// In 16ths.
BW_KERNEL int64_t fit_covariance(int64_t weight, int64_t ab, int64_t a, int64_t b) {
    return 16 * (ab * weight - a * b) / (weight * weight);
}

BW_KERNEL DominantMotion fit_motion(Flow flow, const FitSums *sums) {
    // The added variance keeps the slopes small when the inliers lie on one line.
    const int64_t xx = fit_covariance(sums->weight, sums->xx, sums->x, sums->x) + 2;
    const int64_t xy = fit_covariance(sums->weight, sums->xy, sums->x, sums->y);
    const int64_t yy = fit_covariance(sums->weight, sums->yy, sums->y, sums->y) + 2;
    const int64_t determinant = xx * yy - xy * xy;
    DominantMotion motion = {{0, 0}, {0, 0}, {0, 0}, false};
    for (int axis = 0; axis < 2; ++axis) {
        const int64_t vx = fit_covariance(sums->weight, sums->vx[axis], sums->v[axis], sums->x);
        const int64_t vy = fit_covariance(sums->weight, sums->vy[axis], sums->v[axis], sums->y);
        // In 4096ths of a flow unit a node.
        const int64_t across = (yy * vx - xy * vy) * 4096 / determinant;
        const int64_t down = (xx * vy - xy * vx) * 4096 / determinant;
        const int64_t first =
            (4096 * sums->v[axis] - across * sums->x - down * sums->y) / sums->weight;
        motion.origin[axis] = (first - (across + down) / 2) * (1 << flow.level) / 16;
        motion.across[axis] = across * (16 >> flow.log2_step);
        motion.down[axis] = down * (16 >> flow.log2_step);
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

BW_PASS(DominantPass, fit_dominant, 32, DominantScratch)

BW_NAMESPACE_END
