// The camera's motion between two pictures: the affine motion of their background.
#pragma once

#include "me_core/flow/flow.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kCameraBits, 10); // Its vectors count 2^-10 of a pixel.
// A position runs from -2^12 at the picture's left or top edge to 2^12 at the opposite one.
BW_CONSTANT(kPositionBits, 12);

// Each member has x and y.
typedef struct Camera {
    int32_t centre[2];          // The vector in the middle of the picture...
    int32_t across[2], down[2]; // ...and its change from there to the right edge and the bottom.
} Camera;

BW_FUNCTION int camera_component(const Camera *camera, int axis, int x, int y) {
    const int64_t change = (int64_t)camera->across[axis] * x + (int64_t)camera->down[axis] * y;
    return camera->centre[axis] + (int)((change + (1 << kPositionBits >> 1)) >> kPositionBits);
}

// It is fitted to a lattice of points.
BW_CONSTANT(kCameraSide, 24);
BW_CONSTANT(kCameraPoints, kCameraSide *kCameraSide);

typedef struct __attribute__((aligned(16))) CameraPoint {
    int32_t x, y;
    Vector vector; // In flow units.
    // Both are 0 to kFullAgreement: how surely the point moves so, and how exactly that is known.
    int16_t weight, precision;
} CameraPoint;

BW_NAMESPACE_END
