// Makes the four planes of halves.h, margins included. An item is a stored row of one of them.
#pragma once

#include "me_core/lookahead/halves.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct DecimatePass {
    Grid grid; // Phases by stored rows.
    Plane source, halves;
} DecimatePass;

BW_KERNEL void decimate_row(const DecimatePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int phase, int row) {
    (void)scratch;
    const Plane source = pass->source;
    const int y = 2 * (row - kPlaneMargin) + phase / 2;
    BW_GLOBAL uint16_t *out = half_row(pass->halves, phase, row - kPlaneMargin) - kPlaneMargin;
    for (int column = team.lane; column < pass->halves.stride; column += team.size) {
        const int x = 2 * (column - kPlaneMargin) + phase % 2;
        const int sum = sample_at(source, x, y) + sample_at(source, x + 1, y) +
                        sample_at(source, x, y + 1) + sample_at(source, x + 1, y + 1);
        out[column] = (uint16_t)((sum + 2) >> 2);
    }
}

BW_PASS(DecimatePass, decimate_row, 32, NoScratch)

BW_NAMESPACE_END
