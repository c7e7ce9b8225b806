// Sums up the survey's readings. An item is a bin of brightness, or after the last one all of them.
#pragma once

#include "temporal/denoise/survey.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct BinTally {
    int32_t population;             // Of the readings that are not blank.
    int32_t count;                  // Of those that were taken for noise...
    int32_t level;                  // ...their deviation...
    uint32_t shares[kCoefficients]; // ...and the sums of their shares.
} BinTally;

typedef struct BinPass {
    Grid grid;
    int count;
    BW_GLOBAL const Reading *readings;
    BW_GLOBAL const uint16_t *shares;
    BW_GLOBAL BinTally *tallies; // Out.
} BinPass;

BW_CONSTANT(kBlankActivity, 2); // A black bar or a clipped highlight says nothing of the noise.

// Which readings count.
typedef struct Selection {
    int bin, most_activity, least_deviation, most_deviation;
} Selection;

BW_KERNEL bool is_selected(BW_GLOBAL const Reading *reading, Selection selection) {
    return (selection.bin == kBins || reading->bin == selection.bin) &&
           reading->activity > kBlankActivity && reading->activity <= selection.most_activity &&
           reading->deviation >= selection.least_deviation &&
           reading->deviation <= selection.most_deviation;
}

typedef struct Averages {
    int count, activity, deviation, root_mean_square;
} Averages;

BW_KERNEL Averages average_readings(const BinPass *pass, Team team, Selection selection) {
    uint64_t count = 0, activity = 0, deviation = 0, variance = 0;
    for (int i = team.lane; i < pass->count; i += team.size) {
        BW_GLOBAL const Reading *reading = pass->readings + i;
        if (is_selected(reading, selection)) {
            ++count;
            activity += reading->activity;
            deviation += reading->deviation;
            variance += (uint64_t)reading->deviation * reading->deviation;
        }
    }
    count = team_sum(team, count);
    const uint64_t divisor = count ? count : 1;
    const Averages averages = {(int)count, (int)(team_sum(team, activity) / divisor),
                               (int)(team_sum(team, deviation) / divisor),
                               deviation_of(team_sum(team, variance) / divisor)};
    return averages;
}

BW_KERNEL void sum_shares(const BinPass *pass, Team team, Selection selection,
                          BW_GLOBAL uint32_t *out) {
    uint32_t sums[BW_IS_GPU ? kCoefficients / kMaxTeamSize : kCoefficients] = {0};
    for (int i = 0; i < pass->count; ++i)
        if (is_selected(pass->readings + i, selection))
            for (int n = 0; n < kCoefficients / team.size; ++n)
                sums[n] += pass->shares[i * kCoefficients + n * team.size + team.lane];
    for (int n = 0; n < kCoefficients / team.size; ++n)
        out[n * team.size + team.lane] = sums[n];
}

BW_KERNEL void tally_bin(const BinPass *pass, Team team, BW_LOCAL NoScratch *scratch, int bin,
                         int unused) {
    (void)scratch;
    (void)unused;
    Selection selection = {bin, kMaxSample, 0, kMaxSample};
    Averages averages = average_readings(pass, team, selection);
    const int population = averages.count;
    // Twice the quieter part, which leaves about a third.
    for (int round = 0; round < 2; ++round) {
        selection.most_activity = averages.activity + 1;
        averages = average_readings(pass, team, selection);
    }
    // Then neither what is hidden in the neighbour, nor what a codec has frozen.
    for (int round = 0; round < 3; ++round) {
        selection.least_deviation = round == 2 ? averages.deviation / 3 : 0;
        selection.most_deviation = averages.deviation * 3 / 2 + 1;
        averages = average_readings(pass, team, selection);
    }
    BW_GLOBAL BinTally *tally = pass->tallies + bin;
    sum_shares(pass, team, selection, tally->shares);
    if (team.lane == 0) {
        tally->population = population;
        tally->count = averages.count;
        tally->level = averages.root_mean_square;
    }
}

BW_PASS(BinPass, tally_bin, 32, NoScratch)

BW_NAMESPACE_END
