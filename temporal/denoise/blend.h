// Changes a plane by the weighted mean of its samples' votes, and fills the margins. An item is a
// run.
#pragma once

#include "runtime/pass.h"
#include "temporal/denoise/votes.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct BlendPass {
    Grid grid;
    Plane source, target;
    Votes votes;
} BlendPass;

BW_CONSTANT(kBlendBatch, BW_IS_GPU ? 1 : kRun); // The samples that a lane has in hand at once.

// `count` samples from column x on.
BW_KERNEL void blend_samples(const BlendPass *pass, int x, int y, int count,
                             BW_GLOBAL uint16_t *BW_RESTRICT out) {
    int changes[kBlendBatch], weights[kBlendBatch];
    for (int n = 0; n < count; ++n)
        changes[n] = weights[n] = 0;
    for (int covering = 0; covering < pass->votes.coverings; ++covering) {
        BW_GLOBAL const Vote *votes = row_of_votes(pass->votes, covering, y) + x;
        for (int n = 0; n < count; ++n) {
            changes[n] += (votes[n] >> 16) * (votes[n] & 0xffff);
            weights[n] += votes[n] & 0xffff;
        }
    }
    BW_GLOBAL const uint16_t *in = row16(pass->source, y) + x;
    for (int n = 0; n < count; ++n)
        out[n] = (uint16_t)clamp_int(in[n] + changes[n] / weights[n], 0, kMaxSample);
}

BW_KERNEL void blend_votes(const BlendPass *pass, Team team, BW_LOCAL NoScratch *scratch, int index,
                           int row) {
    (void)scratch;
    const Plane target = pass->target;
    const Run run = stored_run(target, index);
    const int y = mirrored(row - kPlaneMargin, target.height);
    BW_GLOBAL uint16_t *out = row16(target, row - kPlaneMargin);
    for (int x = run.first + team.lane; x < run.last;) {
        const int inside = x < 0 ? 1 : min_int(target.width, run.last) - x;
        const int count = clamp_int(inside, 1, kBlendBatch);
        blend_samples(pass, mirrored(x, target.width), y, count, out + x);
        x += count * team.size;
    }
}

BW_PASS(BlendPass, blend_votes, 32, NoScratch)

BW_NAMESPACE_END
