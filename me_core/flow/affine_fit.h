// Weighted least squares: vectors as an affine function of position.
#pragma once

#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct FitSums {
    int64_t weight, x, y, xx, xy, yy;
    int64_t v[2], vx[2], vy[2];
} FitSums;

BW_KERNEL FitSums no_points(void) {
    const FitSums sums = {0, 0, 0, 0, 0, 0, {0, 0}, {0, 0}, {0, 0}};
    return sums;
}

// The squared total weight times a position times a component must stay under 2^58.
BW_KERNEL void add_point(FitSums *sums, int weight, int x, int y, int vector_x, int vector_y) {
    const int weighted_x = weight * x;
    const int weighted_y = weight * y;
    sums->weight += weight;
    sums->x += weighted_x;
    sums->y += weighted_y;
    sums->xx += (int64_t)weighted_x * x;
    sums->xy += (int64_t)weighted_x * y;
    sums->yy += (int64_t)weighted_y * y;
    BW_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const int component = axis ? vector_y : vector_x;
        sums->v[axis] += (int64_t)weight * component;
        sums->vx[axis] += (int64_t)weighted_x * component;
        sums->vy[axis] += (int64_t)weighted_y * component;
    }
}

// Gives every lane the sums of all.
BW_KERNEL void join_points(Team team, FitSums *sums) {
    sums->weight = signed_team_sum(team, sums->weight);
    sums->x = signed_team_sum(team, sums->x);
    sums->y = signed_team_sum(team, sums->y);
    sums->xx = signed_team_sum(team, sums->xx);
    sums->xy = signed_team_sum(team, sums->xy);
    sums->yy = signed_team_sum(team, sums->yy);
    BW_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        sums->v[axis] = signed_team_sum(team, sums->v[axis]);
        sums->vx[axis] = signed_team_sum(team, sums->vx[axis]);
        sums->vy[axis] = signed_team_sum(team, sums->vy[axis]);
    }
}

// Each component at position (0, 0), and its change for a step of position; all in 4096ths.
typedef struct AffineFit {
    int64_t origin[2], across[2], down[2];
} AffineFit;

// In 16ths.
BW_KERNEL int64_t fit_covariance(int64_t weight, int64_t ab, int64_t a, int64_t b) {
    return 16 * (ab * weight - a * b) / (weight * weight);
}

// The weight is above 0.
BW_KERNEL AffineFit solve_fit(const FitSums *sums) {
    // The added variance keeps the slopes small when the points lie on one line.
    const int64_t xx = fit_covariance(sums->weight, sums->xx, sums->x, sums->x) + 2;
    const int64_t xy = fit_covariance(sums->weight, sums->xy, sums->x, sums->y);
    const int64_t yy = fit_covariance(sums->weight, sums->yy, sums->y, sums->y) + 2;
    const int64_t determinant = xx * yy - xy * xy;
    AffineFit fit;
    BW_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const int64_t vx = fit_covariance(sums->weight, sums->vx[axis], sums->v[axis], sums->x);
        const int64_t vy = fit_covariance(sums->weight, sums->vy[axis], sums->v[axis], sums->y);
        fit.across[axis] = (yy * vx - xy * vy) * 4096 / determinant;
        fit.down[axis] = (xx * vy - xy * vx) * 4096 / determinant;
        fit.origin[axis] =
            (4096 * sums->v[axis] - fit.across[axis] * sums->x - fit.down[axis] * sums->y) /
            sums->weight;
    }
    return fit;
}

BW_NAMESPACE_END
