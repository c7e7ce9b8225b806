// Replaces each sample by a weighted mean of itself and the layers. An item is a run of squares.
#pragma once

#include "temporal/prefilter/misfit.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kOwnWeight, 256);
BW_CONSTANT(kSteepnessBits, 12);
BW_CONSTANT(kVanishing, 12 * 256); // Halvings after which no weight is left, in 256ths.

typedef struct MixPass {
    Grid grid;
    Plane current;
    Layers layers;
    Misfits misfits;
    int weights[kMaxLayers]; // Of a layer that fits exactly. They add up to under 2^14.
    // Halvings of a weight for each unit of squared_error(): of the sample, and of those around it.
    int steepness, steepness_around;
    Component target;
} MixPass;

// Over 3x3 squares, of which the middle one counts most.
BW_KERNEL uint32_t misfit_around(Misfits misfits, int layer, int column, int row) {
    uint32_t sum = 0;
    BW_UNROLL
    for (int i = 0; i < 9; ++i) {
        const int x = clamp_int(column + i % 3 - 1, 0, misfits.squares.columns - 1);
        const int y = clamp_int(row + i / 3 - 1, 0, misfits.squares.rows - 1);
        sum += misfits.errors[(layer * misfits.squares.rows + y) * misfits.squares.columns + x]
               << ((i % 3 == 1) + (i / 3 == 1));
    }
    return sum / 16;
}

// In 256ths.
BW_KERNEL int halvings_of(uint32_t error, int steepness) {
    return (int)min_u64((uint64_t)error * (uint32_t)steepness >> kSteepnessBits, kVanishing);
}

// Between whole halvings the weight falls along a straight line.
BW_KERNEL int halved(int weight, int halvings) {
    return weight * (512 - (halvings & 255)) >> 9 >> min_int(halvings >> 8, 15);
}

BW_KERNEL void mix_square(const MixPass *pass, int column, int row) {
    int changes[kSquare * kSquare], totals[kSquare * kSquare];
    BW_UNROLL
    for (int i = 0; i < kSquare * kSquare; ++i) {
        changes[i] = 0;
        totals[i] = kOwnWeight;
    }
    const int left = column * kSquare;
    const int top = row * kSquare;
    for (int layer = 0; layer < pass->layers.count; ++layer) {
        if (!pass->layers.admission->is_usable[layer])
            continue;
        const Plane moved = layer_at(pass->layers, layer);
        const int around =
            halvings_of(misfit_around(pass->misfits, layer, column, row), pass->steepness_around);
        BW_UNROLL
        for (int i = 0; i < kSquare * kSquare; ++i) {
            const int own = row16(pass->current, top + i / kSquare)[left + i % kSquare];
            const int other = row16(moved, top + i / kSquare)[left + i % kSquare];
            const int weight =
                halved(pass->weights[layer],
                       around + halvings_of(squared_error(own, other), pass->steepness));
            changes[i] += weight * (other - own);
            totals[i] += weight;
        }
    }
    BW_UNROLL
    for (int i = 0; i < kSquare * kSquare; ++i) {
        const int x = left + i % kSquare;
        const int y = top + i / kSquare;
        if (x < pass->target.width && y < pass->target.height)
            store_wide(pass->target, x, y,
                       row16(pass->current, y)[x] + quotient_rounded(changes[i], totals[i]));
    }
}

BW_KERNEL void mix_layers(const MixPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                          int row) {
    (void)scratch;
    const int end = min_int((run + 1) * kSquareRun, pass->misfits.squares.columns);
    for (int column = run * kSquareRun + team.lane; column < end; column += team.size)
        mix_square(pass, column, row);
}

BW_PASS(MixPass, mix_layers, 32, NoScratch)

BW_NAMESPACE_END
