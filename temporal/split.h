// Makes one of the planes of plane16.h from a picture of any format. An item is a run.
#pragma once

#include "base/component.h"
#include "runtime/pass.h"
#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct SplitPass {
    Grid grid;
    // The plane is the first of these. If `is_mix`, it is their weighted sum plus the offset.
    Component sources[3];
    bool is_mix;
    int weights[3]; // In 4096ths.
    int offset;
    Plane target;
} SplitPass;

BW_KERNEL int split_sample(const SplitPass *pass, int x, int y) {
    const int scale = 1 << (16 - pass->sources[0].depth);
    if (!pass->is_mix)
        return load_sample(pass->sources[0], x, y) * scale;
    int sum = 0;
    BW_UNROLL
    for (int i = 0; i < 3; ++i)
        sum += pass->weights[i] * load_sample(pass->sources[i], x, y);
    return pass->offset + (sum * scale >> 12);
}

BW_KERNEL void split_plane(const SplitPass *pass, Team team, BW_LOCAL NoScratch *scratch, int index,
                           int row) {
    (void)scratch;
    const Plane target = pass->target;
    const Run run = stored_run(target, index);
    const int y = mirrored(row - kPlaneMargin, target.height);
    BW_GLOBAL uint16_t *BW_RESTRICT out = row16(target, row - kPlaneMargin);
    if (!pass->is_mix && pass->sources[0].step_bytes == 1 && run.first >= 0 &&
        run.last <= target.width) {
        BW_GLOBAL const uint8_t *in = component_at(pass->sources[0], 0, y);
        for (int x = run.first + team.lane; x < run.last; x += team.size)
            out[x] = (uint16_t)(in[x] * kStep);
        return;
    }
    for (int x = run.first + team.lane; x < run.last; x += team.size)
        out[x] = (uint16_t)split_sample(pass, mirrored(x, target.width), y);
}

BW_PASS(SplitPass, split_plane, 32, NoScratch)

BW_NAMESPACE_END
