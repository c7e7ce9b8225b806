// Turns the camera's motion between adjacent frames into poses, in one array. An item is a pair.
#pragma once

#include "runtime/pass.h"
#include "temporal/stabilize/pose.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kStepsAtOnce, 32); // Their addresses fit in a kernel's arguments.

typedef struct Step {
    Pose back;  // From a frame's places to those of the frame before...
    Pose ahead; // ...and the other way.
    int64_t is_cut;
} Step;

typedef struct StepsPass {
    Grid grid;
    BW_GLOBAL const Camera *cameras[kStepsAtOnce];
    BW_GLOBAL const int32_t *cut_scores[kStepsAtOnce];
    uint32_t fields; // A bit for each camera that was found on a field, whose rows count twice.
    int width, height;
    int least_cut_score;
    BW_GLOBAL Step *steps; // Out.
} StepsPass;

// The nearest pose, over the picture, to an affine motion.
BW_KERNEL Pose pose_of(Camera camera, int64_t width, int64_t height, int rows_each) {
    const int64_t growth = width * camera.across[0] + height * camera.down[1] * rows_each;
    const int64_t turn = width * camera.across[1] * rows_each - height * camera.down[0];
    const int64_t norm = width * width + height * height;
    const int64_t scale = 2 << (kTurnBits - kCameraBits);
    const Pose pose = {
        {kNoTurn + clamp_i64(divide_rounded(growth * scale, norm), -kNoTurn / 2, kNoTurn / 2),
         clamp_i64(divide_rounded(turn * scale, norm), -kNoTurn / 2, kNoTurn / 2), camera.centre[0],
         (int64_t)camera.centre[1] * rows_each}};
    return pose;
}

BW_KERNEL void find_step(const StepsPass *pass, Team team, BW_LOCAL NoScratch *scratch, int index,
                         int unused) {
    (void)team;
    (void)scratch;
    (void)unused;
    const Pose back = pose_of(*pass->cameras[index], pass->width, pass->height,
                              1 + (int)(pass->fields >> index & 1));
    const Step step = {back, invert(back), *pass->cut_scores[index] >= pass->least_cut_score};
    pass->steps[index] = step;
}

BW_PASS(StepsPass, find_step, 1, NoScratch)

BW_NAMESPACE_END
