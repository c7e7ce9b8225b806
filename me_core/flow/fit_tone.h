// Fits a picture's tone curve to the histogram of a sparse sample of it. Bins that the picture uses
// are widened until they span kWantedLevels, and the others share what is left. So a lamp in a
// night scene, a dead pixel or a black border takes next to nothing from the rest. There is one
// item.
#pragma once

#include "me_core/flow/tone.h"
#include "me_core/plane.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kToneSamples, 1024);

typedef struct TonePass {
    Grid grid;
    Plane luma;
    BW_GLOBAL ToneCurve *curve; // Out.
} TonePass;

typedef struct ToneScratch {
    uint32_t counts[kToneBins];
    uint16_t samples[kToneSamples], neighbours[kToneSamples];
    int32_t lane_sums[kMaxTeamSize];
} ToneScratch;

BW_CONSTANT(kWantedLevels, 128);
BW_CONSTANT(kMostSpan, 224);        // Of the samples, in bins. The rest is for what they missed.
BW_CONSTANT(kNeighbourDistance, 2); // Grain is seldom finer.
BW_CONSTANT(kLeastRough, kToneSamples / 16);
BW_CONSTANT(kFullUse, 256);

// The bands of a smooth picture would pass for texture if its steps were widened much. So a step
// may become kRoughLevels times the share of samples that differ from their neighbours. It may
// always become kSmoothLevels, which gives the coarse levels precision, but the slopes then
// discount that.
BW_CONSTANT(kRoughLevels, 14);
BW_CONSTANT(kSmoothLevels, 3);

// Noise is not stretched beyond that of ordinary footage: neighbours that differ by this many
// levels.
BW_CONSTANT(kNoiseSteps, 2);
BW_CONSTANT(kMostNoiseLevels, 6);

BW_CONSTANT(kFaintGradient, 12); // About that of sensor noise.

// What the samples show. Values are scaled to 16 bits.
typedef struct SampleRange {
    int darkest, brightest; // Leaving out lone pixels and flat areas, such as borders.
    int rough;              // How many samples differ from their right neighbours...
    int step;               // ...the least that they do, up to an 8-bit step...
    int noise;              // ...and the typical amount, in 16ths.
} SampleRange;

// Columns advance by the golden ratio, so that they are even but in step with no pattern.
BW_KERNEL void take_samples(Plane luma, Team team, BW_LOCAL ToneScratch *scratch) {
    const int shift = 16 - luma.depth;
    for (int first = team.lane; first < kToneSamples; first += 8 * team.size) {
        int samples[8][2]; // A GPU has all of these on their way at once.
        BW_UNROLL
        for (int j = 0; j < 8; ++j) {
            const int i = first + j * team.size;
            const int x = (i * 40503 & 0xffff) * luma.width >> 16;
            const int y = (2 * i + 1) * luma.height / (2 * kToneSamples);
            samples[j][0] = sample_at(luma, x, y);
            samples[j][1] = sample_at(luma, x + kNeighbourDistance, y);
        }
        BW_UNROLL
        for (int j = 0; j < 8; ++j) {
            scratch->samples[first + j * team.size] = (uint16_t)(samples[j][0] << shift);
            scratch->neighbours[first + j * team.size] = (uint16_t)(samples[j][1] << shift);
        }
    }
}

// Each lane reads the samples that it took.
BW_KERNEL SampleRange range_of_samples(Team team, BW_LOCAL const ToneScratch *scratch) {
    SampleRange range = {0xffff, 0, 0, 256, 0};
    uint32_t roots = 0; // Their mean is little swayed by edges and dead pixels.
    for (int i = team.lane; i < kToneSamples; i += team.size) {
        const int low = min_int(scratch->samples[i], scratch->neighbours[i]);
        const int high = max_int(scratch->samples[i], scratch->neighbours[i]);
        if (low < high) {
            range.darkest = min_int(range.darkest, high);
            range.brightest = max_int(range.brightest, low);
            range.rough += 1;
            range.step = min_int(range.step, high - low);
            roots += floor_sqrt((uint32_t)(high - low) << 8);
        }
    }
    range.darkest = (int)team_min(team, (uint64_t)range.darkest);
    range.brightest = 0xffff - (int)team_min(team, (uint64_t)(0xffff - range.brightest));
    range.rough = (int)team_sum(team, (uint64_t)range.rough);
    range.step = (int)team_min(team, (uint64_t)range.step);
    const int root = (int)team_sum(team, roots) / kToneSamples;
    range.noise = root * root / 16;
    if (range.rough < kLeastRough) { // Too few to tell: take them all.
        int darkest = 0xffff;
        int brightest = 0;
        for (int i = team.lane; i < kToneSamples; i += team.size) {
            darkest = min_int(darkest, scratch->samples[i]);
            brightest = max_int(brightest, scratch->samples[i]);
        }
        range.darkest = (int)team_min(team, (uint64_t)darkest);
        range.brightest = 0xffff - (int)team_min(team, (uint64_t)(0xffff - brightest));
    }
    return range;
}

BW_KERNEL void count_samples(Team team, BW_LOCAL ToneScratch *scratch, int origin, int log2_bin) {
    for (int bin = team.lane; bin < kToneBins; bin += team.size)
        scratch->counts[bin] = 0;
    team_sync(team);
    for (int i = team.lane; i < kToneSamples; i += team.size)
        scratch_add(scratch->counts +
                        clamp_int((scratch->samples[i] - origin) >> log2_bin, 0, kToneBins - 1),
                    1);
    team_sync(team);
}

// For one step of the samples, in 256ths.
BW_KERNEL int trusted_levels(SampleRange range) {
    return max_int(256 * kRoughLevels * range.rough / kToneSamples, 256);
}

// Slopes discount what stretching has added to bands and to noise. Levels are in 256ths here.
BW_KERNEL int faint_gradient(SampleRange range, int slope, int log2_bin) {
    const int step = slope * range.step >> log2_bin;
    const int bands = 256 * min_int(step, 256 * kSmoothLevels) / trusted_levels(range);
    // Real noise spans a few steps. More than that is taken for texture.
    const int noise =
        slope * min_int(range.noise / 16, min_int(kNoiseSteps * range.step, 256)) >> log2_bin;
    return kFaintGradient * clamp_int(max_int(bands, noise), 256, 256 * kMostNoiseLevels) / 256;
}

// A bin is in full use if it has the mean count of those that have any.
BW_KERNEL int use_of_bin(BW_LOCAL const ToneScratch *scratch, int bin, int occupied) {
    return min_int((int)scratch->counts[bin] * occupied * kFullUse / kToneSamples, kFullUse);
}

BW_KERNEL void fit_tone_curve(const TonePass *pass, Team team, BW_LOCAL ToneScratch *scratch,
                              int item_x, int item_y) {
    (void)item_x;
    (void)item_y;
    take_samples(pass->luma, team, scratch);
    const SampleRange range = range_of_samples(team, scratch);

    // Bins are as narrow as the samples' span and step allow, up to 8-bit steps.
    const int span = abs_int(range.brightest - range.darkest);
    const uint32_t bin_width = (uint32_t)max_int(2 * span / kMostSpan, range.step);
    const int log2_bin = min_int(floor_log2(bin_width), 8);
    const int origin =
        clamp_int(((range.darkest + range.brightest) / 2 >> log2_bin) - kToneBins / 2, 0,
                  (0x10000 >> log2_bin) - kToneBins)
        << log2_bin;
    count_samples(team, scratch, origin, log2_bin);

    // Each lane has a run of bins.
    const int first = team.lane * kToneBins / team.size;
    const int last = first + kToneBins / team.size;
    int occupied = 0;
    for (int bin = first; bin < last; ++bin)
        occupied += scratch->counts[bin] > 0;
    occupied = (int)team_sum(team, (uint64_t)occupied);
    int use = 0;
    for (int bin = first; bin < last; ++bin)
        use += use_of_bin(scratch, bin, occupied);
    scratch->lane_sums[team.lane] = use;
    const int total_use = (int)team_sum(team, (uint64_t)use);
    team_sync(team);

    // The slopes of the curve, in 256ths of a level for each bin.
    const int for_steps =
        (max_int(trusted_levels(range), 256 * kSmoothLevels) << log2_bin) / range.step;
    const int for_noise = (16 * 256 * kMostNoiseLevels << log2_bin) / max_int(range.noise, 1);
    const int wanted = 256 * kWantedLevels * kFullUse / total_use;
    const int used_slope = max_int(min_int(wanted, min_int(for_steps, for_noise)), 256);
    const int total_disuse = kToneBins * kFullUse - total_use;
    const int unused_slope =
        (256 * kToneBins * kFullUse - used_slope * total_use) / max_int(total_disuse, 1);

    use = 0;
    for (int lane = 0; lane < team.lane; ++lane)
        use += scratch->lane_sums[lane];
    for (int bin = first; bin < last; ++bin) {
        use += use_of_bin(scratch, bin, occupied);
        pass->curve->edges[bin + 1] =
            (used_slope * use + unused_slope * ((bin + 1) * kFullUse - use)) / kFullUse;
    }
    if (team.lane == 0) {
        pass->curve->origin = origin;
        pass->curve->log2_bin = log2_bin;
        pass->curve->is_plain = used_slope == 256 && log2_bin == 8;
        pass->curve->edges[0] = 0;
        pass->curve->faint_gradient = faint_gradient(range, used_slope, log2_bin);
    }
}

BW_LOCKSTEP_PASS(TonePass, fit_tone_curve, 32, ToneScratch)

BW_NAMESPACE_END
