// SPDX-License-Identifier: GPL-2.0-or-later
// Stands in for gpu_me_trace.h in the x265 that trace.sh builds.
//
// It prunes by the policy in the file that BLOCKWARP_POLICY names, but makes some trials that the
// policy rules out, too. For every trial that is made, it writes what the trial gained and took to
// the file that BLOCKWARP_TRACE names. It is for one worker thread.
#pragma once

#include "analysis.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace X265_NS::trace {

// traces.py has the same layout.
struct Record {
    std::array<int8_t, 75> inputs;
    int8_t trial;
    float stands_for; // Trials, since some are made only by chance.
    float seconds;    // That going without it would save.
    float bits;       // By which the CU's cost would rise without it.
    float margin;     // The least by which an ancestor's split won.
};
static_assert(kInputs <= sizeof Record::inputs);

constexpr float kNever = std::numeric_limits<float>::infinity();
constexpr int kShapes = 0b1111'0110;

using Clock = std::chrono::steady_clock;
template <class T>
using ForEachTrial = std::array<T, kTrials>;

// One CU's analysis, while it runs. Sets of trials are masks.
struct Tally {
    const Analysis::ModeDepth *modes;
    bool codes_every_mode;
    float lambda;
    size_t first_descendant;
    int running;
    Clock::time_point since;
    int made = 0, optional = 0;
    const Mode *skip = nullptr, *best_whole = nullptr;
    ForEachTrial<Record> records{};
    ForEachTrial<float> seconds{}, costs{}, satds{}; // Costs are in bits.

    [[nodiscard]] bool has_made(int trial) const { return made >> trial & 1; }
    [[nodiscard]] float cost_of(const Mode &mode) const {
        return mode.rdCost == MAX_INT64 ? kNever : static_cast<float>(mode.rdCost) / lambda;
    }

    // Time from now on is this trial's.
    void turn_to(int trial) {
        const Clock::time_point now = Clock::now();
        seconds[running] += std::chrono::duration<float>(now - since).count();
        running = trial;
        since = now;
        if (costs[kTrialWhole] == kNever && has_made(kTrialWhole) && modes->bestMode)
            costs[kTrialWhole] = cost_of(*modes->bestMode);
    }

    // The trial, and those that need it.
    [[nodiscard]] int family_of(int trial) const {
        const int both = 1 << kTrialBothLists | 1 << kTrialCodeBothLists;
        const int intra = 1 << kTrialIntra | 1 << kTrialCodeIntra | 1 << kTrialIntraQuarters;
        const int inter = 1 << kTrialInter | kShapes | both | 1 << kTrialCodeInter;
        switch (trial) {
        case kTrialWhole:
            return ~(1 << kTrialSplit);
        case kTrialInter:
            return codes_every_mode ? inter : inter | intra;
        case kTrialBothLists:
            return both;
        case kTrialIntra:
            return intra;
        default:
            return 1 << trial;
        }
    }

    [[nodiscard]] static float least(const ForEachTrial<float> &values, int trials) {
        float found = kNever;
        for (int trial = 0; trial < kTrials; ++trial)
            found = trials >> trial & 1 ? std::min(found, values[trial]) : found;
        return found;
    }

    [[nodiscard]] float cost_without(int trial) const {
        if (codes_every_mode || !(kShapes >> trial & 1))
            return least(costs, ~family_of(trial));
        // Only the shape of least SATD was coded. The next best is guessed from its SATD.
        const float ratio = least(satds, ~(1 << trial)) / least(satds, ~0);
        return std::min(least(costs, ~(1 << kTrialCodeInter)),
                        costs[kTrialCodeInter] * std::sqrt(std::fmax(ratio, 1.0F)));
    }
};

inline std::array<Tally, NUM_CU_DEPTH> tallies;
inline std::vector<Record> ctu_records;

inline FILE *open_named(const char *variable, const char *mode) {
    FILE *file = getenv(variable) ? fopen(getenv(variable), mode) : nullptr;
    if (!file) {
        perror(variable);
        abort();
    }
    return file;
}

inline const Policy &policy() {
    static const Policy loaded = [] {
        Policy read{};
        if (fread(&read, sizeof read, 1, open_named("BLOCKWARP_POLICY", "rb")) != 1)
            abort();
        return read;
    }();
    return loaded;
}

inline void start_cu(const Analysis &analysis, const CUGeom &geometry) {
    Tally &tally = tallies[geometry.depth];
    tally = {&analysis.m_modeDepth[geometry.depth],
             analysis.m_param->rdLevel >= 5 || analysis.m_slice->isIntra(),
             static_cast<float>(analysis.m_rdCost.m_lambda2) / 256,
             ctu_records.size(),
             kTrialWhole,
             Clock::now()};
    tally.costs.fill(kNever);
    tally.satds.fill(kNever);
}

inline bool decide(const CUGeom &geometry, Trial trial, const PolicyState &state, int lead) {
    Tally &tally = tallies[geometry.depth];
    tally.turn_to(kTrialWhole);
    if (trial == kTrialMergeResidual) {
        const Mode *pair = tally.modes->pred + Analysis::PRED_MERGE;
        tally.skip = pair[0].rdCost != 0 ? pair : pair + 1;
        tally.costs[kTrialWhole] = tally.cost_of(*tally.skip);
    }

    // The nearer a trial came, the more is to be learnt from it.
    static std::minstd_rand random(1);
    const float chance =
        lead >= 0 ? 1
                  : std::max(0.02F, 0.3F * std::exp2(0.7F * static_cast<float>(lead) / kPolicyOne));
    if (std::uniform_real_distribution<float>()(random) > chance)
        return false;
    tally.made |= 1 << trial;
    tally.optional |= (lead != INT_MAX) << trial;
    tally.records[trial] = {{}, static_cast<int8_t>(trial), 1 / chance, 0, 0, kNever};
    std::copy_n(state.inputs(), kInputs, tally.records[trial].inputs.begin());
    tally.running = trial;
    return true;
}

// trace.sh inserts the calls, where every mode but the split has its cost.
void end_whole(const CUGeom &geometry) {
    static_assert(Analysis::PRED_SKIP == Analysis::PRED_MERGE + 1);
    constexpr std::array<int, kTrialWhole> kModes = {
        Analysis::PRED_2Nx2N, Analysis::PRED_2NxN,  Analysis::PRED_Nx2N,  Analysis::PRED_INTRA_NxN,
        Analysis::PRED_2NxnU, Analysis::PRED_2NxnD, Analysis::PRED_nLx2N, Analysis::PRED_nRx2N,
        Analysis::PRED_INTRA, Analysis::PRED_BIDIR};
    Tally &tally = tallies[geometry.depth];
    tally.turn_to(kTrialWhole);
    tally.best_whole = tally.modes->bestMode;
    const Mode *modes = tally.modes->pred;
    const auto note = [&](int trial, const Mode &mode) {
        if (tally.has_made(trial))
            tally.costs[trial] = tally.cost_of(mode);
    };
    if (tally.codes_every_mode) {
        for (int trial = 0; trial < kTrialWhole; ++trial)
            note(trial, modes[kModes[trial]]);
        return;
    }
    for (int shape = 0; shape < kTrialIntra; ++shape)
        if (tally.has_made(shape))
            tally.satds[shape] = static_cast<float>(modes[kModes[shape]].sa8dCost);
    const auto shape =
        std::min_element(tally.satds.begin(), tally.satds.end()) - tally.satds.begin();
    note(kTrialCodeInter, modes[kModes[shape]]);
    note(kTrialCodeBothLists, modes[Analysis::PRED_BIDIR]);
    note(kTrialCodeIntra, modes[Analysis::PRED_INTRA]);
    note(kTrialMergeResidual, modes[tally.skip == modes ? 1 : 0]);
}

inline Record finish_record(const Tally &tally, int trial) {
    Record record = tally.records[trial];
    for (int other = 0; other < kTrials; ++other)
        record.seconds += tally.family_of(trial) >> other & 1 ? tally.seconds[other] : 0;
    record.bits = tally.cost_without(trial) - Tally::least(tally.costs, ~0);
    // Without the whole, x265 must split, even where the policy would not have.
    if (const float rarity = tally.records[kTrialSplit].stands_for;
        trial == kTrialWhole && rarity > 1) {
        record.stands_for *= rarity;
        record.seconds -= tally.seconds[kTrialSplit];
        record.bits = tally.costs[kTrialSplit] - tally.cost_without(kTrialSplit);
    }
    return record;
}

inline void end_cu(const CUGeom &geometry) {
    Tally &tally = tallies[geometry.depth];
    tally.turn_to(kTrialWhole);
    if (tally.has_made(kTrialSplit)) {
        tally.costs[kTrialSplit] = tally.cost_of(tally.modes->pred[Analysis::PRED_SPLIT]);
        if (tally.best_whole) {
            // The best whole mode has since been charged for the flag that says not to split.
            const float margin = tally.cost_of(*tally.best_whole) - tally.costs[kTrialSplit];
            tally.costs[kTrialSplit] = tally.cost_without(kTrialSplit) - margin;
            for (size_t i = tally.first_descendant; i < ctu_records.size(); ++i)
                ctu_records[i].margin = std::min(ctu_records[i].margin, margin);
        }
    }
    for (int trial = 0; trial < kTrials; ++trial)
        if (tally.optional >> trial & 1)
            if (const Record record = finish_record(tally, trial); std::isfinite(record.bits))
                ctu_records.push_back(record);

    // A CTU at the picture's edge must split, and is not watched itself.
    static FILE *const file = open_named("BLOCKWARP_TRACE", "wb");
    tally.modes = nullptr;
    if (std::none_of(tallies.begin(), tallies.end(),
                     [](const Tally &open) { return open.modes; })) {
        fwrite(ctu_records.data(), sizeof(Record), ctu_records.size(), file);
        ctu_records.clear();
    }
}

} // namespace X265_NS::trace
