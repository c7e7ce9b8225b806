// RANSAC: triples of points each propose a motion for the camera, and all points vote. An item is a
// proposal, and the first is a camera at rest.
#pragma once

#include "me_core/camera/refine.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct Hypothesis {
    Camera camera;
    int32_t tolerance;
    uint32_t votes;
} Hypothesis;

typedef struct CameraVotePass {
    Grid grid;
    BW_GLOBAL const CameraPoint *points;
    BW_GLOBAL Hypothesis *hypotheses; // Out.
} CameraVotePass;

BW_CONSTANT(kDraws, 6); // For a point of a triple, until one has the most weight.
// A faint background must outvote a sharp foreground, so weight counts only up to this.
BW_CONSTANT(kMostPointWeight, 48);

// Squares times the golden ratio scatter well enough.
BW_KERNEL CameraPoint draw_point(BW_GLOBAL const CameraPoint *points, int number) {
    CameraPoint best = {0, 0, {0, 0}, -1, 0};
    for (int i = number * kDraws; i < (number + 1) * kDraws; ++i) {
        const CameraPoint point =
            points[((uint32_t)(i * i) * 40503U & 0xffff) * kCameraPoints >> 16];
        if (min_int(point.weight, kMostPointWeight) > min_int(best.weight, kMostPointWeight))
            best = point;
    }
    return best;
}

// People stand in the middle of a picture, so a point at its edge counts three times.
BW_KERNEL uint32_t votes_for(Team team, BW_GLOBAL const CameraPoint *points, const Camera *camera) {
    uint32_t votes = 0;
    for (int i = team.lane; i < kCameraPoints; i += team.size) {
        const CameraPoint point = points[i];
        const int prominence =
            8 + (max_int(abs_int(point.x), abs_int(point.y)) >> (kPositionBits - 4));
        const int slack = slack_of(point);
        votes += (uint32_t)(min_int(point.weight, kMostPointWeight) * prominence * slack) /
                 (uint32_t)(slack + error_of(camera, point));
    }
    return (uint32_t)team_sum(team, votes);
}

BW_KERNEL void vote_on_camera(const CameraVotePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                              int proposal, int unused) {
    (void)scratch;
    (void)unused;
    Hypothesis hypothesis = {{{0, 0}, {0, 0}, {0, 0}}, 0, 0};
    FitSums sums = no_points();
    for (int i = 0; i < 3; ++i) {
        const CameraPoint point = draw_point(pass->points, 3 * proposal + i);
        add_miss(&sums, &hypothesis.camera, point, 1);
        hypothesis.tolerance += proposal > 0 ? slack_of(point) : kLeastSlack;
    }
    if (proposal > 0)
        correct_camera(&hypothesis.camera, &sums);
    hypothesis.tolerance =
        refine_camera(team, pass->points, &hypothesis.camera, hypothesis.tolerance);
    hypothesis.votes = votes_for(team, pass->points, &hypothesis.camera);
    if (team.lane == 0)
        pass->hypotheses[proposal] = hypothesis;
}

BW_PASS(CameraVotePass, vote_on_camera, 32, NoScratch)

BW_NAMESPACE_END
