// Fills a plane, margins included, with the means of another's squares. An item is a run.
#pragma once

#include "temporal/denoise/shrink.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct QuarterPass {
    Grid grid;
    Plane source, target;
} QuarterPass;

BW_KERNEL void quarter_plane(const QuarterPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int index, int row) {
    (void)scratch;
    const Plane target = pass->target;
    const Run run = stored_run(target, index);
    const int side = 1 << kCoarseBits;
    const int top = mirrored(row - kPlaneMargin, target.height) * side;
    for (int x = run.first + team.lane; x < run.last; x += team.size) {
        const int left = mirrored(x, target.width) * side;
        int sum = 0;
        BW_UNROLL
        for (int i = 0; i < side * side; ++i)
            sum += row16(pass->source, top + i / side)[left + i % side];
        row16(target, row - kPlaneMargin)[x] = (uint16_t)shift_rounded(sum, 2 * kCoarseBits);
    }
}

BW_PASS(QuarterPass, quarter_plane, 32, NoScratch)

BW_NAMESPACE_END
