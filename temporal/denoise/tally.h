// Sums up the survey's readings.
#pragma once

#include "temporal/denoise/survey.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kBlankActivity, 2); // A black bar or a clipped highlight says nothing of the noise.

// Which readings count.
typedef struct Selection {
    int bin, most_activity, least_deviation, most_deviation;
    int only_pure; // Only places that hold little but noise.
} Selection;

BW_KERNEL bool is_selected(Reading reading, Selection selection) {
    return ((selection.bin == kBins) | (reading.bin == selection.bin)) &
           (reading.activity > kBlankActivity) & (reading.activity <= selection.most_activity) &
           (reading.deviation >= selection.least_deviation) &
           (reading.deviation <= selection.most_deviation) &
           (!selection.only_pure | (reading.activity < 2 * reading.deviation));
}

typedef struct BinTally {
    int32_t population;  // Of the readings that are not blank.
    Selection selection; // Those that were taken for noise...
    int32_t count;       // ...their number...
    int32_t level;       // ...and their deviation.
} BinTally;

// An item is a bin of brightness, or after the last one all of them.
typedef struct BinPass {
    Grid grid;
    int count;
    BW_GLOBAL const Reading *readings;
    BW_GLOBAL const Admission *admission;
    BW_GLOBAL BinTally *tallies; // Out.
} BinPass;

typedef struct Averages {
    int count, activity, deviation, root_mean_square;
} Averages;

BW_KERNEL Averages average_readings(const BinPass *pass, Team team, Selection selection) {
    uint32_t own_count = 0, activity = 0, deviation = 0;
    uint64_t variance = 0;
    for (int i = team.lane; i < pass->count; i += team.size) {
        const Reading reading = pass->readings[i];
        const uint32_t counts = is_selected(reading, selection);
        own_count += counts;
        activity += counts * reading.activity;
        deviation += counts * reading.deviation;
        variance += (uint64_t)(counts * reading.deviation) * reading.deviation;
    }
    const uint64_t count = team_sum(team, own_count);
    const uint64_t divisor = count ? count : 1;
    const Averages averages = {(int)count, (int)(team_sum(team, activity) / divisor),
                               (int)(team_sum(team, deviation) / divisor),
                               deviation_of(team_sum(team, variance) / divisor)};
    return averages;
}

// A clean banner or a blurred side fill must not hide the noise of the rest. So where a twentieth
// of the picture is pure noise of about one level, far lower deviations are left out.
BW_KERNEL int least_deviation(const BinPass *pass, Team team) {
    Selection selection = {kBins, kMaxSample, 0, kMaxSample, true};
    Averages pure = average_readings(pass, team, selection);
    for (int round = 0; round < 2; ++round) {
        selection.least_deviation = pure.deviation * 3 / 4;
        selection.most_deviation = round == 0 ? kMaxSample : pure.deviation * 4 / 3;
        pure = average_readings(pass, team, selection);
    }
    // Without a neighbour, texture looks pure too.
    const bool is_noisy = pass->admission->nearest[0] >= 0 && 20 * pure.count > pass->count;
    return is_noisy ? pure.deviation / 4 : 0;
}

BW_KERNEL void tally_bin(const BinPass *pass, Team team, BW_LOCAL NoScratch *scratch, int bin,
                         int unused) {
    (void)scratch;
    (void)unused;
    const int least = least_deviation(pass, team);
    Selection selection = {bin, kMaxSample, least, kMaxSample, false};
    Averages averages = average_readings(pass, team, selection);
    const int population = averages.count;
    // Keep the blocks of less than mean activity, twice over. About a third remain.
    for (int round = 0; round < 2; ++round) {
        selection.most_activity = averages.activity + 1;
        averages = average_readings(pass, team, selection);
    }
    // Drop outliers: high deviations are occlusions, and low ones are blocks that a codec copied.
    for (int round = 0; round < 3; ++round) {
        selection.least_deviation = max_int(round == 2 ? averages.deviation / 3 : 0, least);
        selection.most_deviation = averages.deviation * 3 / 2 + 1;
        averages = average_readings(pass, team, selection);
    }
    const BinTally tally = {population, selection, averages.count, averages.root_mean_square};
    if (team.lane == 0)
        pass->tallies[bin] = tally;
}

BW_PASS(BinPass, tally_bin, 32, NoScratch)

BW_CONSTANT(kReadingRun, 64);

// Sums the shares of the readings that their bins took for noise. An item is a run of readings.
typedef struct SpectrumPass {
    Grid grid;
    int count;
    BW_GLOBAL const Reading *readings;
    BW_GLOBAL const uint16_t *shares;
    BW_GLOBAL const BinTally *tallies;
    BW_GLOBAL uint32_t *sums; // Out, kCoefficients a run.
} SpectrumPass;

typedef struct SpectrumScratch {
    uint32_t counts[kReadingRun];
} SpectrumScratch;

BW_KERNEL void sum_shares(const SpectrumPass *pass, Team team, BW_LOCAL SpectrumScratch *scratch,
                          int part, int unused) {
    (void)unused;
    const int first = part * kReadingRun;
    const int length = min_int(kReadingRun, pass->count - first);
    for (int i = team.lane; i < length; i += team.size) {
        const Reading reading = pass->readings[first + i];
        scratch->counts[i] = is_selected(reading, pass->tallies[reading.bin].selection);
    }
    team_sync(team);
    for (int coefficient = team.lane; coefficient < kCoefficients; coefficient += team.size) {
        uint32_t sum = 0;
        for (int i = 0; i < length; ++i)
            sum += scratch->counts[i] * pass->shares[(first + i) * kCoefficients + coefficient];
        pass->sums[part * kCoefficients + coefficient] = sum;
    }
}

BW_PASS(SpectrumPass, sum_shares, 32, SpectrumScratch)

BW_NAMESPACE_END
