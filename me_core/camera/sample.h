// Measures the points that the camera's motion is fitted to. The search's vector has been drawn
// towards its neighbours', so it is only where the measuring starts. An item is a point.
#pragma once

#include "me_core/agreement.h"
#include "me_core/camera/camera.h"
#include "me_core/flow/linearise.h"
#include "me_core/passes/partition.h"

BW_NAMESPACE_BEGIN(bw::me)

// A flow of cells or, if that has no vectors, the chosen blocks.
typedef struct CameraVectors {
    Flow flow;
    Layout layout;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const Match *matches;
    int flow_level; // Of the pyramid that the flow was found at.
} CameraVectors;

typedef struct CameraSamplePass {
    Grid grid;
    CameraVectors source;
    LevelPair pair;
    int level;
    Plane current, reference;      // At that level.
    BW_GLOBAL CameraPoint *points; // Out.
} CameraSamplePass;

BW_CONSTANT(kCameraWindow, 12);  // At that level: the side of the area that must bear out a vector.
BW_CONSTANT(kPointWindows, 4);   // Along a side.
BW_CONSTANT(kPointStiffness, 8); // The pull of the search's vector, on the scale of a constraint.
BW_CONSTANT(kHalfPrecision, 1000); // On that scale too.

// In flow units.
BW_KERNEL Vector searched_vector(const CameraVectors *source, int x, int y) {
    if (source->flow.vectors) {
        const int scale = 1 << source->flow_level;
        const Vector found = source->flow.vectors[node_index(source->flow, x / (scale * kCellSize),
                                                             y / (scale * kCellSize))];
        return make_vector(scale * found.x, scale * found.y);
    }
    const int ctu = y / kCtuSize * source->layout.ctu_columns + x / kCtuSize;
    const int slot = source->partitions[ctu].cell_slots[cell_in_ctu(x, y)];
    const Vector quarters = source->matches[ctu * source->layout.slots + slot].vector;
    return make_vector(quarters.x * (kFlowUnit / 4), quarters.y * (kFlowUnit / 4));
}

// `sixteenths` counts from the edge of a side.
BW_KERNEL int position_of(int sixteenths, int side) {
    return (int)divide_rounded((int64_t)(sixteenths - 8 * side) * (1 << kPositionBits),
                               (int64_t)8 * side);
}

// The windows around (x, y) pool their constraints. The point lies where their texture does.
BW_KERNEL CameraPoint measure_point(Team team, const LevelPair *pair, int x, int y, Vector vector) {
    const Plane luma = pair->current.luma;
    int xx = 0, xy = 0, yy = 0, pull_x = 0, pull_y = 0, moment_x = 0, moment_y = 0;
    for (int i = team.lane; i < kPointWindows * kPointWindows; i += team.size) {
        const Corner window = {x + (i % kPointWindows - kPointWindows / 2) * kWindowSize,
                               y + (i / kPointWindows - kPointWindows / 2) * kWindowSize};
        if (min_int(window.x, window.y) < 0 || window.x >= luma.width || window.y >= luma.height)
            continue;
        const Constraint constraint = constraint_at(pair, window, vector);
        xx += constraint.xx;
        xy += constraint.xy;
        yy += constraint.yy;
        pull_x += (int32_t)(constraint.x -
                            (uint32_t)(constraint.xx * vector.x + constraint.xy * vector.y));
        pull_y += (int32_t)(constraint.y -
                            (uint32_t)(constraint.xy * vector.x + constraint.yy * vector.y));
        moment_x += (constraint.xx + constraint.yy) * (window.x + kWindowSize / 2 - x);
        moment_y += (constraint.xx + constraint.yy) * (window.y + kWindowSize / 2 - y);
    }
    const int64_t a = max_int((int)signed_team_sum(team, xx), 0) + kPointStiffness;
    const int64_t b = signed_team_sum(team, xy);
    const int64_t c = max_int((int)signed_team_sum(team, yy), 0) + kPointStiffness;
    const int64_t towards_x = signed_team_sum(team, pull_x);
    const int64_t towards_y = signed_team_sum(team, pull_y);
    const int64_t determinant = a * c > b * b ? a * c - b * b : 1;
    const int precision = (int)(determinant / (a + c));
    const CameraPoint point = {
        position_of(16 * x + (int)(16 * signed_team_sum(team, moment_x) / (a + c)), luma.width),
        position_of(16 * y + (int)(16 * signed_team_sum(team, moment_y) / (a + c)), luma.height),
        make_vector(vector.x + solver_step(c * towards_x - b * towards_y, determinant),
                    vector.y + solver_step(a * towards_y - b * towards_x, determinant)),
        0, (int16_t)(kFullAgreement * precision / (precision + kHalfPrecision))};
    return point;
}

BW_KERNEL void sample_camera(const CameraSamplePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int column, int row) {
    (void)scratch;
    const int x = (2 * column + 1) * pass->pair.current.luma.width / (2 * kCameraSide);
    const int y = (2 * row + 1) * pass->pair.current.luma.height / (2 * kCameraSide);
    CameraPoint point =
        measure_point(team, &pass->pair, x, y, searched_vector(&pass->source, x, y));

    const int left = max_int((x >> pass->level) - kCameraWindow / 2, 0);
    const int top = max_int((y >> pass->level) - kCameraWindow / 2, 0);
    const Rectangle window = {left, top, min_int(kCameraWindow, pass->current.width - left),
                              min_int(kCameraWindow, pass->current.height - top)};
    const int bits = kFlowBits + pass->level;
    point.weight = (int16_t)agreement_of(team, pass->current, pass->reference, window,
                                         shift_rounded(point.vector.x, bits),
                                         shift_rounded(point.vector.y, bits), 0);
    point.precision = (int16_t)(point.precision * min_int(point.weight, kFullAgreement / 4) /
                                (kFullAgreement / 4));
    if (team.lane == 0)
        pass->points[row * kCameraSide + column] = point;
}

BW_PASS(CameraSamplePass, sample_camera, 16, NoScratch)

BW_NAMESPACE_END
