// Moves a camera's motion towards the points that follow it.
#pragma once

#include "me_core/camera/camera.h"
#include "me_core/flow/affine_fit.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kCameraPixel, 1 << kCameraBits);
BW_CONSTANT(kFitPositionBits, 6); // The fit keeps so many of a position's bits.
BW_CONSTANT(kWildestCamera, 2 * kMaxRange * kCameraPixel);

// Points that err by the tolerance have no weight. It follows the error of those that have.
BW_CONSTANT(kLeastTolerance, kCameraPixel / 8);
BW_CONSTANT(kTolerancePerError, 4);

// Parallax and blur grow with the motion. An error is measured against this much, and the length of
// the point's vector over this divisor.
BW_CONSTANT(kLeastSlack, kCameraPixel / 5);
BW_CONSTANT(kLengthPerSlack, 12);

BW_KERNEL int slack_of(CameraPoint point) {
    return kLeastSlack + (abs_int(point.vector.x) + abs_int(point.vector.y)) *
                             (kCameraPixel / kFlowUnit) / kLengthPerSlack;
}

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
        const int weight = point.precision * rest * rest >> 16;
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

BW_NAMESPACE_END
