// Fills an 8-bit plane, margins included, from one of its size. An item is a run of a stored row.
#pragma once

#include "me_core/flow/tone.h"
#include "me_core/plane.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kNarrowRun, 512);

typedef struct NarrowPass {
    Grid grid;
    Plane source, target;
    BW_GLOBAL const ToneCurve *curve; // Null rounds to the top 8 bits.
} NarrowPass;

BW_KERNEL void narrow_plane(const NarrowPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                            int row) {
    (void)scratch;
    const Plane source = pass->source;
    const int left = run * kNarrowRun - kPlaneMargin;
    const int count = min_int(kNarrowRun, source.stride - run * kNarrowRun);
    BW_GLOBAL uint8_t *BW_RESTRICT out = row8(pass->target, row - kPlaneMargin) + left;
    const bool is_plain = !pass->curve || pass->curve->is_plain;
    if (source.depth == 8) {
        BW_GLOBAL const uint8_t *in = row8(source, row - kPlaneMargin) + left;
        if (is_plain) {
            for (int i = team.lane; i < count; i += team.size)
                out[i] = in[i];
        } else { // A bin is a step.
            for (int i = team.lane; i < count; i += team.size)
                out[i] = (uint8_t)min_int((pass->curve->edges[in[i]] + 128) >> 8, 255);
        }
        return;
    }
    BW_GLOBAL const uint16_t *in = row16(source, row - kPlaneMargin) + left;
    const int shift = source.depth - 8;
    if (is_plain) {
        for (int i = team.lane; i < count; i += team.size)
            out[i] = (uint8_t)min_int((in[i] + (1 << (shift - 1))) >> shift, 255);
    } else {
        for (int i = team.lane; i < count; i += team.size)
            out[i] = toned_sample(pass->curve, in[i] << (8 - shift));
    }
}

BW_LOCKSTEP_PASS(NarrowPass, narrow_plane, 32, NoScratch)

BW_NAMESPACE_END
