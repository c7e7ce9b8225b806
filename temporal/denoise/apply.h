// Writes the result: the source, changed as its planes were. So what the denoiser leaves alone
// keeps every bit. An item is a run of a row of the picture.
#pragma once

#include "base/component.h"
#include "temporal/denoise/shrink.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct Change {
    Plane before, after;
    Plane coarse_before, coarse_after; // A further change, at a quarter of the size; or no samples.
    int amount;                        // The share that is applied, in 256ths.
} Change;

typedef struct ApplyPass {
    Grid grid;
    bool is_rgb; // Then there are three of each, and the changes are of opposed colours.
    Component sources[3], targets[3];
    Change changes[3];
} ApplyPass;

BW_KERNEL int coarse_change_at(const Change *change, int x, int y) {
    const int side = 2 << kCoarseBits; // In halves of a fine sample.
    const int from_left = 2 * x + 1 - side / 2;
    const int from_top = 2 * y + 1 - side / 2;
    int sum = 0;
    BW_UNROLL
    for (int i = 0; i < 4; ++i) {
        const int column = (from_left >> (kCoarseBits + 1)) + i % 2;
        const int row = (from_top >> (kCoarseBits + 1)) + i / 2;
        const int weight =
            (side - abs_int(from_left - column * side)) * (side - abs_int(from_top - row * side));
        sum += weight * (row16(change->coarse_after, row)[column] -
                         row16(change->coarse_before, row)[column]);
    }
    return shift_rounded(sum, 2 * (kCoarseBits + 1));
}

BW_KERNEL int change_at(const Change *change, int x, int y) {
    if (change->amount == 0)
        return 0;
    const int fine = row16(change->after, y)[x] - row16(change->before, y)[x];
    const int coarse = change->coarse_before.origin ? coarse_change_at(change, x, y) : 0;
    return shift_rounded((fine + coarse) * change->amount, 8);
}

BW_KERNEL void store_changed(Component source, Component target, int x, int y, int change) {
    const int sample = load_sample(source, x, y) + shift_rounded(change, 16 - source.depth);
    store_sample(target, x, y, clamp_int(sample, 0, (1 << source.depth) - 1));
}

BW_KERNEL void apply_changes(const ApplyPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                             int y) {
    (void)scratch;
    const int end = min_int((run + 1) * kRun, pass->targets[0].width);
    for (int x = run * kRun + team.lane; x < end; x += team.size) {
        const int first = change_at(&pass->changes[0], x, y);
        if (!pass->is_rgb) {
            store_changed(pass->sources[0], pass->targets[0], x, y, first);
            continue;
        }
        const int red = change_at(&pass->changes[1], x, y);
        const int green = change_at(&pass->changes[2], x, y) * 2 / 3;
        store_changed(pass->sources[0], pass->targets[0], x, y, first + red - green);
        store_changed(pass->sources[1], pass->targets[1], x, y, first + 2 * green);
        store_changed(pass->sources[2], pass->targets[2], x, y, first - red - green);
    }
}

BW_PASS(ApplyPass, apply_changes, 32, NoScratch)

BW_NAMESPACE_END
