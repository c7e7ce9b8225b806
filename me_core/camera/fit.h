// Refines the proposal that has the most votes into the camera's motion. There is one item.
#pragma once

#include "me_core/camera/vote.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct CameraFitPass {
    Grid grid;
    BW_GLOBAL const CameraPoint *points;
    BW_GLOBAL const Hypothesis *hypotheses;
    BW_GLOBAL Camera *camera; // Out.
    int proposals;
} CameraFitPass;

BW_CONSTANT(kCameraRounds, 4);

// A lone object on a plain ground says nothing of the camera. A motion is believed if points of
// this weight follow it, to within two pixels and some slack, in this many of the lattice's rows or
// columns.
BW_CONSTANT(kTellingWeight, 48);
BW_CONSTANT(kLeastLines, kCameraSide / 2);

BW_KERNEL bool is_borne_out(Team team, BW_GLOBAL const CameraPoint *points, const Camera *camera) {
    uint64_t lines = 0; // Rows in the low half, and columns in the high one.
    for (int line = team.lane; line < 2 * kCameraSide; line += team.size) {
        const bool is_row = line < kCameraSide;
        bool follows = false;
        for (int i = 0; i < kCameraSide; ++i) {
            const CameraPoint point =
                points[is_row ? line * kCameraSide + i : i * kCameraSide + line - kCameraSide];
            follows |= point.weight >= kTellingWeight &&
                       error_of(camera, point) < 2 * (kCameraPixel + slack_of(point));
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
    uint64_t best = UINT64_MAX;
    for (int i = team.lane; i < pass->proposals; i += team.size)
        best =
            min_u64(best, (uint64_t)(UINT32_MAX - pass->hypotheses[i].votes) << 32 | (uint32_t)i);
    Hypothesis winner = pass->hypotheses[team_min(team, best) & 0xffff];
    for (int round = 0; round < kCameraRounds; ++round)
        winner.tolerance = refine_camera(team, pass->points, &winner.camera, winner.tolerance);
    const Camera at_rest = {{0, 0}, {0, 0}, {0, 0}};
    const bool is_believed = is_borne_out(team, pass->points, &winner.camera);
    if (team.lane == 0)
        *pass->camera = is_believed ? winner.camera : at_rest;
}

BW_PASS(CameraFitPass, fit_camera, 32, NoScratch)

BW_NAMESPACE_END
