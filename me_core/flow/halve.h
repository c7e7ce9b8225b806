// Fills an 8-bit plane, margins included, from one of twice its size. An item is a strip.
#pragma once

#include "me_core/flow/pyramid.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kStripWidth, 64); // The samples of one row that a team makes.

typedef struct HalvePass {
    Grid grid;
    Plane source, target;
} HalvePass;

typedef struct HalveScratch {
    uint16_t columns[2 * kStripWidth + 2];
} HalveScratch;

BW_KERNEL int binomial(int a, int b, int c, int d) {
    return a + 3 * (b + c) + d;
}

BW_KERNEL uint8_t halved_sample(BW_LOCAL const uint16_t *columns) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): halve_strip() has filled them.
    return (uint8_t)((uint16_t)(binomial(columns[0], columns[1], columns[2], columns[3]) + 32) >>
                     6);
}

// Filters the columns, then the row. A strip in the margin needs only the picture's edge.
BW_KERNEL void halve_strip(const HalvePass *pass, Team team, BW_LOCAL uint16_t *columns, int left,
                           int y, BW_GLOBAL uint8_t *BW_RESTRICT out) {
    const int first = clamp_int(left, 0, pass->target.width - 1);
    const int last = clamp_int(left + kStripWidth - 1, 0, pass->target.width - 1);
    const int stride = pass->source.stride;
    BW_GLOBAL const uint8_t *in = row8(pass->source, 2 * y) + 2 * first - 1;
    for (int i = team.lane; i < 2 * (last - first) + 4; i += team.size)
        columns[i] = (uint16_t)binomial(in[i - stride], in[i], in[i + stride], in[i + 2 * stride]);
    team_sync(team);
    if (last - first == kStripWidth - 1) { // With no clamp it vectorises.
        for (int i = team.lane; i < kStripWidth; i += team.size)
            out[i] = halved_sample(columns + 2 * i);
    } else {
        for (int i = team.lane; i < kStripWidth; i += team.size)
            out[i] = halved_sample(columns + 2 * (clamp_int(left + i, first, last) - first));
    }
}

BW_KERNEL void halve_plane(const HalvePass *pass, Team team, BW_LOCAL HalveScratch *scratch,
                           int strip, int row) {
    const int left = strip * kStripWidth - kPlaneMargin;
    const int y = row - kPlaneMargin;
    halve_strip(pass, team, scratch->columns, left, clamp_int(y, 0, pass->target.height - 1),
                row8(pass->target, y) + left);
}

BW_LOCKSTEP_PASS(HalvePass, halve_plane, 32, HalveScratch)

BW_NAMESPACE_END
