// Averages the current frame with its layers, coefficient by coefficient. A layer counts as far as
// its difference from the frame looks like noise, so what is hidden or misplaced leaves no ghost.
// An item is a strip.
#pragma once

#include "temporal/denoise/light.h"
#include "temporal/denoise/noise.h"
#include "temporal/denoise/votes.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kAllNoise, 1024);

// The share of the noise's variance that is left in each block of the merge's coverings.
typedef struct Remainder {
    BW_GLOBAL uint16_t *shares; // Up to kAllNoise. Null if nothing was merged.
    int coverings;
    Grid strips;
} Remainder;

// At a sample, which may lie outside the picture.
BW_KERNEL int remainder_at(Remainder remainder, int x, int y) {
    if (!remainder.shares)
        return kAllNoise;
    const int columns = remainder.strips.columns * kStripBlocks;
    int sum = 0;
    for (int covering = 0; covering < remainder.coverings; ++covering) {
        const Corner offset = offset_of(remainder.coverings, covering);
        const int row = clamp_int((y + offset.y) >> 3, 0, remainder.strips.rows - 1);
        sum += remainder.shares[(covering * remainder.strips.rows + row) * columns +
                                clamp_int((x + offset.x) >> 3, 0, columns - 1)];
    }
    return sum / remainder.coverings;
}

typedef struct MergePass {
    Grid grid;
    Plane current;
    Layers layers;
    BW_GLOBAL const Light *lights;
    BW_GLOBAL const Noise *noise;
    Brightness brightness;
    Votes votes;                   // Out.
    BW_GLOBAL uint16_t *remainder; // Out: the shares of a Remainder.
} MergePass;

// A layer's weight is 1 / (1 + its mismatch). The mismatch is the energy of the difference beyond
// what chance gives: to the block's mean, to that of its low frequencies, and to the coefficient's
// own. Each has a factor in halves.
enum { kBlockChance = 307, kLowChance = 384, kOwnChance = 1024 };
enum { kBlockFactor = 5, kLowFactor = 3, kOwnFactor = 2 };
BW_CONSTANT(kLowCoefficients, 11);
BW_CONSTANT(kFullWeight, 256);

BW_KERNEL bool is_low(int coefficient) {
    const int x = coefficient >> 3;
    const int y = coefficient & 7;
    return x * x + y * y <= 9;
}

typedef struct Average {
    Strip sums, weights;
} Average;

BW_KERNEL void add_layer(Team team, BW_LOCAL StripScratch *scratch, const NoiseScale *scale,
                         const Strip *difference, Average *average) {
    Strip energies;
    Columns all = {{0}}, low = {{0}};
    BW_UNROLL
    for (int row = 0; row < kBlock; ++row) {
        for (int n = 0; n < kOwnColumns; ++n) {
            // A difference has the noise of two frames.
            const int energy = energy_of(scale, difference->at[row][n], row, n) >> 1;
            energies.at[row][n] = energy;
            all.at[n] += coefficient_at(team, row, n) ? energy : 0;
            low.at[n] += is_low(coefficient_at(team, row, n)) ? energy : 0;
        }
    }
    sum_blocks(team, scratch, &all);
    sum_blocks(team, scratch, &low);
    for (int n = 0; n < kOwnColumns; ++n) {
        all.at[n] = kBlockFactor * max_int(all.at[n] / (kCoefficients - 1) - kBlockChance, 0);
        low.at[n] = kLowFactor * max_int(low.at[n] / kLowCoefficients - kLowChance, 0);
    }
    BW_UNROLL
    for (int row = 0; row < kBlock; ++row) {
        for (int n = 0; n < kOwnColumns; ++n) {
            const int mismatch = all.at[n] +
                                 (is_low(coefficient_at(team, row, n)) ? low.at[n] : 0) +
                                 kOwnFactor * max_int(energies.at[row][n] - kOwnChance, 0);
            const int weight = reciprocal(2 * kNoiseEnergy + mismatch, 17);
            average->sums.at[row][n] += weight * difference->at[row][n];
            average->weights.at[row][n] += weight;
        }
    }
}

// A sine, in 64ths, which fades a block out towards its edges.
BW_KERNEL int window_at(int position) {
    const int from_edge = min_int(position, kBlock - 1 - position);
    return from_edge == 0 ? 12 : from_edge == 1 ? 36 : from_edge == 2 ? 53 : 63;
}

BW_KERNEL void merge_strip(const MergePass *pass, Team team, BW_LOCAL StripScratch *scratch,
                           int column, int row) {
    const Corner corner = corner_of_strip(pass->votes, column, row);
    NoiseScale scale;
    load_sensitivities(team, pass->noise, &scale);
    for (int first = 0; first < kOwnColumns; first += kBlock) {
        const int left = corner.x + (team.lane + first) / kBlock * kBlock;
        set_level(&scale, first,
                  level_at(pass->noise, brightness_of_block(pass->brightness, left, corner.y)));
    }
    Strip current, strip;
    load_strip(team, pass->current, corner, &current);
    Average average = {{{{0}}}, {{{0}}}};
    for (int layer = 0; layer < pass->layers.count; ++layer) {
        if (!pass->layers.admission->is_usable[layer])
            continue;
        const Light light = pass->lights[layer];
        load_strip(team, layer_at(pass->layers, layer), corner, &strip);
        BW_UNROLL
        for (int y = 0; y < kBlock; ++y)
            for (int n = 0; n < kOwnColumns; ++n)
                strip.at[y][n] =
                    clamp_int(relit(light, strip.at[y][n]), 0, kMaxSample) - current.at[y][n];
        transform(team, scratch, &strip);
        add_layer(team, scratch, &scale, &strip, &average);
    }

    Columns left_over = {{0}};
    BW_UNROLL
    for (int y = 0; y < kBlock; ++y) {
        for (int n = 0; n < kOwnColumns; ++n) {
            const int own_share =
                reciprocal(kFullWeight + average.weights.at[y][n], 19); // Of 2048.
            strip.at[y][n] = shift_rounded((average.sums.at[y][n] >> 8) * own_share, 11);
            left_over.at[n] += own_share;
        }
    }
    sum_blocks(team, scratch, &left_over);
    restore(team, scratch, &strip);
    BW_UNROLL
    for (int y = 0; y < kBlock; ++y) {
        BW_GLOBAL Vote *BW_RESTRICT out = votes_of_strip(pass->votes, team, column, row, y);
        for (int n = 0; n < kOwnColumns; ++n)
            out[n] =
                make_vote(strip.at[y][n], window_at(y) * window_at((team.lane + n) & (kBlock - 1)));
    }
    for (int first = 0; first < kOwnColumns && team.lane % kBlock == 0; first += kBlock)
        pass->remainder[(row * pass->grid.columns + column) * kStripBlocks +
                        (team.lane + first) / kBlock] =
            (uint16_t)(left_over.at[first] / (kCoefficients * 2048 / kAllNoise));
}

BW_PASS(MergePass, merge_strip, 32, StripScratch)

BW_NAMESPACE_END
