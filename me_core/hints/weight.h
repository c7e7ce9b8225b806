// Applies weighted prediction to a plane, margins included.
#pragma once

#include "me_core/plane.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kWeightShift, 7);

typedef struct WeightPass {
    Grid grid; // 1 by stored rows.
    Plane source, target;
    int weight, offset; // The weight is in 128ths.
} WeightPass;

BW_KERNEL void weight_row(const WeightPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                          int column, int row) {
    (void)scratch;
    (void)column;
    BW_GLOBAL const uint8_t *from = row8(pass->source, row - kPlaneMargin) - kPlaneMargin;
    BW_GLOBAL uint8_t *to = row8(pass->target, row - kPlaneMargin) - kPlaneMargin;
    for (int x = team.lane; x < pass->target.stride; x += team.size) {
        const int scaled = (from[x] * pass->weight + (1 << (kWeightShift - 1))) >> kWeightShift;
        to[x] = (uint8_t)clamp_int(scaled + pass->offset, 0, 255);
    }
}

BW_PASS(WeightPass, weight_row, 32, NoScratch)

BW_NAMESPACE_END
