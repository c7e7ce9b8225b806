// Turns a picture of floats from 0 to 1 into one of 16 bits. An item is a run of one row.
#pragma once

#include "base/component.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kQuantiseRun, 512);

typedef struct QuantisePass {
    Grid grid;
    int component_count;
    Component source[3], target[3]; // The target is planar.
    BW_GLOBAL uint32_t *fault;      // Set to 1 for a sample that is far out of range, or NaN.
} QuantisePass;

BW_KERNEL void quantise(const QuantisePass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                        int y) {
    (void)scratch;
    int faults = 0;
    for (int index = 0; index < pass->component_count; ++index) {
        const Component source = pass->source[index];
        if (y >= source.height)
            continue;
        BW_GLOBAL const float *BW_RESTRICT from =
            (BW_GLOBAL const float *)component_at(source, 0, y);
        BW_GLOBAL uint16_t *BW_RESTRICT to =
            (BW_GLOBAL uint16_t *)component_at(pass->target[index], 0, y);
        const ptrdiff_t step = source.step_bytes / 4;
        const int end = min_int((run + 1) * kQuantiseRun, source.width);
        for (int x = run * kQuantiseRun + team.lane; x < end; x += team.size) {
            // Resampling overshoots a little. Anything more is another scale, such as 0 to 255.
            const float sample = from[x * step];
            const bool is_valid = sample >= -0.5F && sample <= 1.5F;
            const int halves = (int)((is_valid ? sample : 0.0F) * (2 * 65535));
            to[x] = (uint16_t)clamp_int((halves + 1) >> 1, 0, 65535);
            faults += !is_valid;
        }
    }
    if (faults > 0)
        *pass->fault = 1;
}

BW_LOCKSTEP_PASS(QuantisePass, quantise, 32, NoScratch)

BW_NAMESPACE_END
