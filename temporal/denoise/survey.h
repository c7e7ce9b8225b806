// Measures the noise in a lattice of blocks. What differs between the frame and an aligned
// neighbour is noise, where the picture is quiet enough for the alignment not to matter. A frame
// with no neighbour has only the quiet blocks themselves. An item is a strip.
#pragma once

#include "runtime/pass.h"
#include "temporal/denoise/noise.h"
#include "temporal/layers/layers.h"

BW_NAMESPACE_BEGIN(bw::temporal)

// Both deviations are on the scale of one frame's samples.
typedef struct __attribute__((aligned(8))) Reading {
    // How busy the place is. It shares no noise with `deviation`, so choosing by it adds no bias.
    uint16_t activity;
    uint16_t deviation;
    int32_t bin;
} Reading;

BW_CONSTANT(kMeanShare, 256);

typedef struct SurveyPass {
    Grid grid;
    Plane current;
    Layers layers;
    Brightness brightness;
    // Out, for each block:
    BW_GLOBAL Reading *readings;
    BW_GLOBAL uint16_t *shares; // Each coefficient's energy, on which kMeanShare is their mean.
} SurveyPass;

typedef struct SurveyScratch {
    StripScratch strip;
    uint64_t energies[2][kStrip]; // Of each column: of the difference, and of the sum.
} SurveyScratch;

BW_KERNEL void store_energies(Team team, const Strip *strip, BW_LOCAL uint64_t *energies) {
    for (int n = 0; n < kOwnColumns; ++n) {
        int64_t sum = 0;
        BW_UNROLL
        for (int row = 0; row < kBlock; ++row)
            sum +=
                coefficient_at(team, row, n) ? (int64_t)strip->at[row][n] * strip->at[row][n] : 0;
        energies[team.lane + n] = (uint64_t)sum;
    }
}

BW_KERNEL uint64_t block_variance(BW_LOCAL const uint64_t *energies, int block) {
    uint64_t sum = 0;
    for (int i = 0; i < kBlock; ++i)
        sum += energies[block * kBlock + i];
    return sum / (kCoefficients - 1);
}

BW_KERNEL uint16_t deviation_of(uint64_t variance) {
    return (uint16_t)floor_sqrt((uint32_t)min_u64(variance, UINT32_MAX));
}

// With no neighbour, the activity is that of the blocks on both sides.
BW_KERNEL Reading read_block(BW_LOCAL const SurveyScratch *scratch, int block, bool has_neighbour) {
    const uint64_t own = block_variance(scratch->energies[0], block);
    const uint64_t around =
        block_variance(scratch->energies[1], block > 0 ? block - 1 : 2) +
        block_variance(scratch->energies[1], block < kStripBlocks - 1 ? block + 1 : 1);
    const Reading reading = {
        deviation_of((has_neighbour ? block_variance(scratch->energies[1], block) : around) / 2),
        deviation_of(has_neighbour ? own / 2 : own), 0};
    return reading;
}

BW_KERNEL void survey_strip(const SurveyPass *pass, Team team, BW_LOCAL SurveyScratch *scratch,
                            int column, int row) {
    const Plane current = pass->current;
    const Corner corner = {
        (2 * column + 1) * max_int(current.width - kStrip, 0) / (2 * pass->grid.columns),
        (2 * row + 1) * max_int(current.height - kBlock, 0) / (2 * pass->grid.rows)};
    const int layer = pass->layers.admission->nearest[(column + row) % 2];
    Strip difference, sum;
    load_strip(team, current, corner, &difference);
    load_strip(team, layer < 0 ? current : layer_at(pass->layers, layer), corner, &sum);
    BW_UNROLL
    for (int y = 0; y < kBlock; ++y) {
        for (int n = 0; n < kOwnColumns; ++n) {
            const int ours = difference.at[y][n] - kMidSample;
            const int theirs = layer < 0 ? 0 : sum.at[y][n] - kMidSample;
            difference.at[y][n] = ours - theirs;
            sum.at[y][n] = ours + theirs;
        }
    }
    transform(team, &scratch->strip, &difference);
    transform(team, &scratch->strip, &sum);
    store_energies(team, &difference, scratch->energies[0]);
    store_energies(team, &sum, scratch->energies[1]);
    team_sync(team);

    for (int n = 0; n < kOwnColumns; ++n) {
        const int block = (team.lane + n) / kBlock;
        const int index = (row * pass->grid.columns + column) * kStripBlocks + block;
        const uint64_t variance = block_variance(scratch->energies[0], block) + 1;
        BW_UNROLL
        for (int y = 0; y < kBlock; ++y) {
            const uint64_t energy = (uint64_t)((int64_t)difference.at[y][n] * difference.at[y][n]);
            pass->shares[index * kCoefficients + coefficient_at(team, y, n)] =
                (uint16_t)min_u64(kMeanShare * energy / variance, 0xffff);
        }
        if ((team.lane + n) % kBlock == 0) {
            Reading reading = read_block(scratch, block, layer >= 0);
            reading.bin =
                brightness_of_block(pass->brightness, corner.x + block * kBlock, corner.y) /
                kBinWidth;
            pass->readings[index] = reading;
        }
    }
}

BW_PASS(SurveyPass, survey_strip, 32, SurveyScratch)

BW_NAMESPACE_END
