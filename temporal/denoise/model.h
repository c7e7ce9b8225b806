// Makes a plane's Noise from the tallies of its survey, or from a deviation that the user has
// given. There is one item.
#pragma once

#include "temporal/denoise/tally.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct ModelPass {
    Grid grid;
    BW_GLOBAL const BinTally *tallies; // If it is null, the noise is white and has `given_level`.
    BW_GLOBAL const uint32_t *share_sums; // A SpectrumPass's...
    int runs;                             // ...and its items.
    BW_GLOBAL const Admission *admission;
    int given_level;
    int boost;                // The levels are multiplied by this many 256ths.
    int sigma_scale;          // What is reported for a level of 1, in 256ths.
    BW_GLOBAL Noise *noise;   // Out.
    BW_GLOBAL int32_t *sigma; // Out.
} ModelPass;

typedef struct ModelScratch {
    int32_t shares[kCoefficients];
} ModelScratch;

// A bin's level leans to that of the bins around it as this many readings would.
BW_CONSTANT(kLevelPrior, 8);

// A bin that holds only texture must not pass for noisy. Its level is at most this many quarters of
// that of the quietest places: with a neighbour to compare with, and without.
BW_CONSTANT(kMostLevel, 16);
BW_CONSTANT(kMostLoneLevel, 5);
// Texture is coarser than noise. Without a neighbour, the low frequencies may exceed the middle
// ones only as far as those exceed the high ones, and at most this many times.
BW_CONSTANT(kMostLoneShare, 3);
// Rounding leaves some noise at every frequency.
BW_CONSTANT(kLeastShare, kMeanShare / 64);

BW_KERNEL int level_of_bin(BW_GLOBAL const BinTally *tallies, int bin, bool is_lone) {
    const int most = tallies[kBins].level * (is_lone ? kMostLoneLevel : kMostLevel) / 4;
    int64_t sum = 0, total = 0;
    for (int other = 0; other < kBins; ++other) {
        const int count =
            other == bin ? tallies[other].count : min_int(tallies[other].count, kLevelPrior / 2);
        const int64_t weight = (int64_t)count << 2 * (kBins - max_int(abs_int(other - bin), 1));
        sum += weight * min_int(tallies[other].level, most);
        total += weight;
    }
    return total ? (int)(sum / total) : 0;
}

BW_KERNEL int mean_share(const ModelPass *pass, int coefficient) {
    uint32_t sum = kMeanShare, count = 1;
    for (int i = 0; i < pass->runs; ++i)
        sum += pass->share_sums[i * kCoefficients + coefficient];
    for (int bin = 0; bin < kBins; ++bin)
        count += (uint32_t)pass->tallies[bin].count;
    return max_int((int)(sum / count), kLeastShare);
}

// The mean of those whose two frequencies add up to between `least` and `most`.
BW_KERNEL int share_of_band(BW_LOCAL const ModelScratch *scratch, int least, int most) {
    int sum = 0, count = 0;
    for (int i = 1; i < kCoefficients; ++i) {
        const int frequency = i / kBlock + i % kBlock;
        sum += frequency >= least && frequency <= most ? scratch->shares[i] : 0;
        count += frequency >= least && frequency <= most;
    }
    return sum / count;
}

BW_KERNEL int most_lone_share(BW_LOCAL const ModelScratch *scratch) {
    const int middle = share_of_band(scratch, 4, 6);
    return min_int(middle * middle / share_of_band(scratch, 7, 10), kMostLoneShare * middle);
}

// A block's mean is not measured, since light changes it. It is as noisy as the lowest frequencies.
BW_KERNEL int measured_share(BW_LOCAL const ModelScratch *scratch, int coefficient) {
    return coefficient ? scratch->shares[coefficient]
                       : max_int(scratch->shares[1], scratch->shares[kBlock]);
}

BW_KERNEL void model_noise(const ModelPass *pass, Team team, BW_LOCAL ModelScratch *scratch,
                           int item_x, int item_y) {
    (void)item_x;
    (void)item_y;
    BW_GLOBAL const BinTally *tallies = pass->tallies;
    const bool is_lone = pass->admission->nearest[0] < 0;
    for (int i = team.lane; i < kCoefficients; i += team.size)
        scratch->shares[i] = tallies ? mean_share(pass, i) : kMeanShare;
    team_sync(team);
    const int most_share = is_lone ? max_int(most_lone_share(scratch), kLeastShare) : INT32_MAX;
    uint64_t shares = 0;
    for (int i = team.lane; i < kCoefficients; i += team.size) {
        const int share = min_int(measured_share(scratch, i), most_share);
        pass->noise->sensitivities[i] = kWhiteShape * 256 / (int)floor_sqrt((uint32_t)share * 256);
        shares += (uint32_t)share;
    }
    uint64_t variance = 0, population = 0;
    for (int bin = team.lane; bin < kBins; bin += team.size) {
        const int level = tallies ? level_of_bin(tallies, bin, is_lone) : pass->given_level;
        const uint64_t weight = tallies ? (uint64_t)tallies[bin].population : 1;
        pass->noise->levels[bin] = level * pass->boost >> 8;
        variance += weight * (uint64_t)level * (uint64_t)level;
        population += weight;
    }
    population = team_sum(team, population);
    variance = team_sum(team, variance) / (population ? population : 1) * team_sum(team, shares) /
               ((uint64_t)kMeanShare * kCoefficients);
    if (team.lane == 0)
        *pass->sigma = deviation_of(variance) * pass->sigma_scale;
}

BW_PASS(ModelPass, model_noise, 32, ModelScratch)

BW_NAMESPACE_END
