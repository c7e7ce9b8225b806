// A plane's noise, and how a strip's coefficients compare with it.
#pragma once

#include "temporal/denoise/strip.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kBins, 8); // Of brightness, after the tone curve.
BW_CONSTANT(kBinWidth, 256 / kBins);
BW_CONSTANT(kWhiteShape, 64);
BW_CONSTANT(kLeastLevel, 4);

// A coefficient's deviation is the level for its block's brightness, over its sensitivity.
typedef struct Noise {
    int32_t levels[kBins];
    int32_t sensitivities[kCoefficients]; // kWhiteShape for white noise.
} Noise;

// The current picture's luma after its tone curve, with a sample for each 8x8 pixels.
typedef struct Brightness {
    Plane eighth;
    int log2_step_x, log2_step_y; // The subsampling of the plane that is denoised.
} Brightness;

BW_KERNEL int brightness_of_block(Brightness brightness, int left, int top) {
    return sample_at(brightness.eighth, (left + kBlock / 2) * (1 << brightness.log2_step_x) >> 3,
                     (top + kBlock / 2) * (1 << brightness.log2_step_y) >> 3);
}

BW_KERNEL int level_at(BW_GLOBAL const Noise *noise, int brightness) {
    const int place = clamp_int(brightness - kBinWidth / 2, 0, (kBins - 1) * kBinWidth - 1);
    const int low = noise->levels[place / kBinWidth];
    return low + (noise->levels[place / kBinWidth + 1] - low) * (place % kBinWidth) / kBinWidth;
}

// An energy is a coefficient's square, in 256ths of its noise's variance.
BW_CONSTANT(kNoiseEnergy, 256);
BW_CONSTANT(kMostDeviations, 90); // More count as this many, which keeps an energy under 2^21.

typedef struct NoiseScale {
    Strip sensitivities;
    Columns limits, inverses;
} NoiseScale;

BW_KERNEL void load_sensitivities(Team team, BW_GLOBAL const Noise *noise, NoiseScale *scale) {
    BW_UNROLL
    for (int row = 0; row < kBlock; ++row)
        for (int first = 0; first < kOwnColumns; first += kBlock)
            for (int n = 0; n < min_int(kBlock, kOwnColumns); ++n)
                scale->sensitivities.at[row][first + n] =
                    noise->sensitivities[coefficient_at(team, row, n)];
}

// For the block whose first own column is `first`.
BW_KERNEL void set_level(NoiseScale *scale, int first, int level) {
    level = clamp_int(level, kLeastLevel, kMaxSample);
    for (int n = first; n < min_int(first + kBlock, kOwnColumns); ++n) {
        scale->limits.at[n] = kMostDeviations * level;
        scale->inverses.at[n] = (1 << 24) / level;
    }
}

BW_KERNEL int energy_of(const NoiseScale *scale, int coefficient, int row, int n) {
    const int whitened = abs_int(coefficient) * scale->sensitivities.at[row][n] / kWhiteShape;
    const int sixteenths =
        (min_int(whitened, scale->limits.at[n]) * scale->inverses.at[n] + (1 << 19)) >> 20;
    return sixteenths * sixteenths;
}

BW_NAMESPACE_END
