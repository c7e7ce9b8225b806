// Fits the camera's motion to a lattice of points. Triples of points each propose a motion, and the
// one with the most votes is refined on the points that follow it. There is one item.
#pragma once

#include "me_core/camera/camera.h"
#include "me_core/flow/affine_fit.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct CameraFitPass {
    Grid grid;
    BW_GLOBAL const CameraPoint *points;
    BW_GLOBAL Camera *camera; // Out.
} CameraFitPass;

BW_CONSTANT(kCameraPixel, 1 << kCameraBits);
BW_CONSTANT(kFitPositionBits, 6); // The fit keeps so many of a position's bits.
BW_CONSTANT(kWildestCamera, 2 * kMaxRange * kCameraPixel);

BW_CONSTANT(kProposals, 64); // The first is a camera at rest.
BW_CONSTANT(kVoterStride, 5);
// A faint background must outvote a sharp foreground, so weight counts only up to this.
BW_CONSTANT(kFullVote, 48);
BW_CONSTANT(kHalfVoteError, kCameraPixel / 6);

// Points that err by the tolerance have no weight. It follows the error of those that have.
BW_CONSTANT(kCameraRounds, 5);
BW_CONSTANT(kFirstTolerance, kCameraPixel / 2);
BW_CONSTANT(kLeastTolerance, kCameraPixel / 8);
BW_CONSTANT(kTolerancePerError, 5);

// A lone object on a plain ground says nothing of the camera. A motion is believed if points of
// this weight follow it, to within two pixels, in this many of the lattice's rows or columns.
BW_CONSTANT(kTellingWeight, 48);
BW_CONSTANT(kLeastLines, kCameraSide / 2);

BW_KERNEL int miss_of(const Camera *camera, CameraPoint point, int axis) {
    return (axis ? point.vector.y : point.vector.x) * (kCameraPixel / kFlowUnit) -
           camera_component(camera, axis, point.x, point.y);
}

BW_KERNEL int error_of(const Camera *camera, CameraPoint point) {
    return abs_int(miss_of(camera, point, 0)) + abs_int(miss_of(camera, point, 1));
}

BW_KERNEL void add_miss(FitSums *sums, const Camera *camera, CameraPoint point, int weight) {
    const int bits = kPositionBits - kFitPositionBits;
    add_point(sums, weight, shift_rounded(point.x, bits), shift_rounded(point.y, bits),
              miss_of(camera, point, 0), miss_of(camera, point, 1));
}

BW_KERNEL int32_t corrected_term(int32_t term, int64_t in_4096ths) {
    const int64_t sum = term + ((in_4096ths + 2048) >> 12);
    return (int32_t)(sum < -kWildestCamera  ? -kWildestCamera
                     : sum > kWildestCamera ? kWildestCamera
                                            : sum);
}

// Only the misses are fitted, so the fit's coarse positions cost no precision in the end.
BW_KERNEL void correct_camera(Camera *camera, const FitSums *misses) {
    const AffineFit fit = solve_fit(misses);
    const int steps = 1 << kFitPositionBits;
    BW_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        camera->centre[axis] = corrected_term(camera->centre[axis], fit.origin[axis]);
        camera->across[axis] = corrected_term(camera->across[axis], fit.across[axis] * steps);
        camera->down[axis] = corrected_term(camera->down[axis], fit.down[axis] * steps);
    }
}

// The three points are scattered by multiples of the golden ratio.
BW_KERNEL Camera proposed_camera(BW_GLOBAL const CameraPoint *points, int proposal) {
    Camera camera = {{0, 0}, {0, 0}, {0, 0}};
    if (proposal == 0)
        return camera;
    FitSums sums = no_points();
    for (int i = 3 * proposal; i < 3 * proposal + 3; ++i)
        add_miss(&sums, &camera,
                 points[((uint32_t)(i * i) * 40503U & 0xffff) * kCameraPoints >> 16], 1);
    correct_camera(&camera, &sums);
    return camera;
}

// People stand in the middle of a picture, so a point at its edge has three times the say.
BW_KERNEL uint32_t votes_for(BW_GLOBAL const CameraPoint *points, const Camera *camera) {
    uint32_t votes = 0;
    for (int i = 0; i < kCameraPoints; i += kVoterStride) {
        const CameraPoint point = points[i];
        const int say = 8 + (max_int(abs_int(point.x), abs_int(point.y)) >> (kPositionBits - 4));
        votes += (uint32_t)(min_int(point.weight, kFullVote) * say * kHalfVoteError) /
                 (uint32_t)(kHalfVoteError + error_of(camera, point));
    }
    return votes;
}

BW_KERNEL Camera elected_camera(Team team, BW_GLOBAL const CameraPoint *points) {
    uint64_t best = UINT64_MAX;
    for (int proposal = team.lane; proposal < kProposals; proposal += team.size) {
        const Camera camera = proposed_camera(points, proposal);
        best = min_u64(best, (uint64_t)(UINT32_MAX - votes_for(points, &camera)) << 32 |
                                 (uint32_t)proposal);
    }
    return proposed_camera(points, (int)(team_min(team, best) & 0xffff));
}

// One round with Tukey's weights. It returns the next tolerance.
BW_KERNEL int refine_camera(Team team, BW_GLOBAL const CameraPoint *points, Camera *camera,
                            int tolerance) {
    FitSums sums = no_points();
    uint64_t errors = 0;
    for (int i = team.lane; i < kCameraPoints; i += team.size) {
        const CameraPoint point = points[i];
        const int error = min_int(error_of(camera, point), tolerance);
        const int share = 256 * error / tolerance;
        const int rest = 256 - (share * share >> 8);
        const int weight = point.weight * rest * rest >> 16;
        add_miss(&sums, camera, point, weight);
        errors += (uint32_t)(weight * error);
    }
    join_points(team, &sums);
    errors = team_sum(team, errors);
    if (sums.weight == 0)
        return tolerance;
    correct_camera(camera, &sums);
    return max_int(kTolerancePerError * (int)(errors / (uint64_t)sums.weight), kLeastTolerance);
}

BW_KERNEL bool is_borne_out(Team team, BW_GLOBAL const CameraPoint *points, const Camera *camera) {
    uint64_t lines = 0; // Rows in the low half, and columns in the high one.
    for (int line = team.lane; line < 2 * kCameraSide; line += team.size) {
        const bool is_row = line < kCameraSide;
        bool follows = false;
        for (int i = 0; i < kCameraSide; ++i) {
            const CameraPoint point =
                points[is_row ? line * kCameraSide + i : i * kCameraSide + line - kCameraSide];
            follows |= point.weight >= kTellingWeight && error_of(camera, point) < 2 * kCameraPixel;
        }
        lines += (uint64_t)follows << (is_row ? 0 : 32);
    }
    lines = team_sum(team, lines);
    return max_int((int)(lines >> 32), (int)(lines & 0xffff)) >= kLeastLines;
}

BW_KERNEL void fit_camera(const CameraFitPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                          int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    Camera camera = elected_camera(team, pass->points);
    for (int round = 0, tolerance = kFirstTolerance; round < kCameraRounds; ++round)
        tolerance = refine_camera(team, pass->points, &camera, tolerance);
    const Camera at_rest = {{0, 0}, {0, 0}, {0, 0}};
    const bool is_believed = is_borne_out(team, pass->points, &camera);
    if (team.lane == 0)
        *pass->camera = is_believed ? camera : at_rest;
}

BW_PASS(CameraFitPass, fit_camera, 32, NoScratch)

BW_NAMESPACE_END
