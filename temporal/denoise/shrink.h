// Removes the noise that is left in one plane, by shrinking the coefficients that do not stand out
// from it. An item is a strip.
#pragma once

#include "temporal/denoise/merge.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kCoarseBits, 2);

typedef struct ShrinkPass {
    Grid grid;
    Plane noisy;
    // An earlier result, whose coefficients give Wiener's gains. If it has no samples, each
    // coefficient is either kept or dropped.
    Plane pilot;
    // 0, or kCoarseBits for a plane that has been shrunk by 2 to that power. Only the frequencies
    // that a block of full size takes for its mean are then touched.
    int log2_scale;
    BW_GLOBAL const Noise *noise;
    Brightness brightness;
    Remainder remainder;
    Votes votes; // Out.
} ShrinkPass;

BW_CONSTANT(kKeptEnergy, 1866); // 2.7 deviations.
BW_CONSTANT(kWienerNoise, 205); // A pilot has lost some detail, so the noise counts less.
BW_CONSTANT(kFullGain, 256);

BW_KERNEL void load_noise_scale(const ShrinkPass *pass, Team team, Corner corner,
                                NoiseScale *scale) {
    const int step = 1 << pass->log2_scale;
    load_sensitivities(team, pass->noise, scale);
    if (step > 1) {
        BW_UNROLL
        for (int y = 0; y < kBlock; ++y)
            for (int n = 0; n < kOwnColumns; ++n)
                scale->sensitivities.at[y][n] = pass->noise->sensitivities[0];
    }
    for (int first = 0; first < kOwnColumns; first += kBlock) {
        const int x = (corner.x + (team.lane + first) / kBlock * kBlock + kBlock / 2) * step;
        const int y = (corner.y + kBlock / 2) * step;
        const int level = level_at(
            pass->noise, brightness_of_block(pass->brightness, x - kBlock / 2, y - kBlock / 2));
        const int share =
            (int)floor_sqrt((uint32_t)remainder_at(pass->remainder, x, y) * kAllNoise);
        set_level(scale, first, level * share / kAllNoise >> pass->log2_scale);
    }
}

BW_KERNEL void shrink_strip(const ShrinkPass *pass, Team team, BW_LOCAL StripScratch *scratch,
                            int column, int row) {
    const Corner corner = corner_of_strip(pass->votes, column, row);
    const bool has_pilot = pass->pilot.origin != 0;
    NoiseScale scale;
    load_noise_scale(pass, team, corner, &scale);
    Strip strip, pilot;
    load_strip(team, pass->noisy, corner, &strip);
    transform(team, scratch, &strip);
    if (has_pilot) {
        load_strip(team, pass->pilot, corner, &pilot);
        transform(team, scratch, &pilot);
    } else {
        pilot = strip;
    }

    const int touched = pass->log2_scale ? kBlock / 2 : kBlock;
    Columns passed = {{0}}; // The noise that the gains let through.
    BW_UNROLL
    for (int y = 0; y < kBlock; ++y) {
        for (int n = 0; n < kOwnColumns; ++n) {
            const int coefficient = coefficient_at(team, y, n);
            const int energy = energy_of(&scale, pilot.at[y][n], y, n);
            const int by_wiener = reciprocal(energy + kWienerNoise, 18) * kWienerNoise >> 10;
            const int by_threshold = energy > kKeptEnergy ? 0 : kFullGain;
            const bool is_touched = (coefficient != 0) & (max_int(y, coefficient & 7) < touched);
            const int loss = is_touched ? (has_pilot ? by_wiener : by_threshold) : 0;
            strip.at[y][n] = -shift_rounded(strip.at[y][n] * loss, 8);
            passed.at[n] += (kFullGain - loss) * (kFullGain - loss) >> 9;
        }
    }
    sum_blocks(team, scratch, &passed);
    restore(team, scratch, &strip);
    BW_UNROLL
    for (int y = 0; y < kBlock; ++y) {
        BW_GLOBAL Vote *BW_RESTRICT out = votes_of_strip(pass->votes, team, column, row, y);
        for (int n = 0; n < kOwnColumns; ++n) // The mean alone passes 128, which gives kFullVote.
            out[n] = make_vote(strip.at[y][n], reciprocal(passed.at[n], 19));
    }
}

BW_PASS(ShrinkPass, shrink_strip, 32, StripScratch)

BW_NAMESPACE_END
