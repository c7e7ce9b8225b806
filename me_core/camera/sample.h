// Takes the vectors that the camera's motion is fitted to, and weighs them. An item is a point.
#pragma once

#include "me_core/agreement.h"
#include "me_core/camera/camera.h"
#include "me_core/passes/partition.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct CameraSamplePass {
    Grid grid;
    Plane current, reference; // Of 8 bits.
    // A flow of cells. If it has no vectors, those of the chosen blocks are taken.
    Flow flow;
    Layout layout;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const Match *matches;
    BW_GLOBAL CameraPoint *points; // Out.
} CameraSamplePass;

BW_CONSTANT(kCameraWindow, 16); // The side of the area that must bear out a point's vector.

// Of the middle of `length` pixels from `start` on, along a side.
BW_KERNEL int position_of(int start, int length, int side) {
    return (int)divide_rounded((int64_t)(2 * start + length - side) * (1 << kPositionBits), side);
}

BW_KERNEL void sample_camera(const CameraSamplePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int column, int row) {
    (void)scratch;
    const Plane current = pass->current;
    const int x = (2 * column + 1) * current.width / (2 * kCameraSide) / kCellSize * kCellSize;
    const int y = (2 * row + 1) * current.height / (2 * kCameraSide) / kCellSize * kCellSize;
    Rectangle measured = {x, y, kCellSize, kCellSize};
    Vector vector;
    if (pass->flow.vectors) {
        vector = pass->flow.vectors[node_index(pass->flow, x / kCellSize, y / kCellSize)];
    } else {
        const int ctu = y / kCtuSize * pass->layout.ctu_columns + x / kCtuSize;
        const int slot = pass->partitions[ctu].cell_slots[cell_in_ctu(x, y)];
        const Vector quarters = pass->matches[ctu * pass->layout.slots + slot].vector;
        vector = make_vector(quarters.x * (kFlowUnit / 4), quarters.y * (kFlowUnit / 4));
        measured = unit_at(pass->layout, x / kCtuSize, y / kCtuSize, slot).area;
    }
    const int left = max_int(x + (kCellSize - kCameraWindow) / 2, 0);
    const int top = max_int(y + (kCellSize - kCameraWindow) / 2, 0);
    const Rectangle window = {left, top, min_int(kCameraWindow, current.width - left),
                              min_int(kCameraWindow, current.height - top)};
    const CameraPoint point = {
        position_of(measured.x, min_int(measured.width, current.width - measured.x), current.width),
        position_of(measured.y, min_int(measured.height, current.height - measured.y),
                    current.height),
        vector,
        agreement_of(team, current, pass->reference, window, shift_rounded(vector.x, kFlowBits),
                     shift_rounded(vector.y, kFlowBits))};
    if (team.lane == 0)
        pass->points[row * kCameraSide + column] = point;
}

BW_PASS(CameraSamplePass, sample_camera, 16, NoScratch)

BW_NAMESPACE_END
