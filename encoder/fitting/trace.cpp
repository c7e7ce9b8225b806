// SPDX-License-Identifier: GPL-2.0-or-later
// Stands in for gpu_me_prune.cpp in the x265 that trace.sh builds. It rules nothing out, and writes
// what each trial gained and took to the file that BLOCKWARP_TRACE names, for fit.py.
#include "analysis.h"

#include <blockwarp/hints.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <vector>

namespace X265_NS {
namespace {

// The bits of bw_trial.
enum Trial { k2Nx2N = 0, kIntraQuarters = 3, kIntra = 8, kBothLists, kWhole, kSplit, kTrials };

constexpr std::array<int, kWhole> kModeOfTrial = {
    Analysis::PRED_2Nx2N, Analysis::PRED_2NxN,  Analysis::PRED_Nx2N,  Analysis::PRED_INTRA_NxN,
    Analysis::PRED_2NxnU, Analysis::PRED_2NxnD, Analysis::PRED_nLx2N, Analysis::PRED_nRx2N,
    Analysis::PRED_INTRA, Analysis::PRED_BIDIR};

constexpr float kNever = std::numeric_limits<float>::infinity();

// fit.py has the same layout.
struct Record {
    std::array<int8_t, 32> evidence;
    std::array<int8_t, kTrials> findings; // When x265 came to the trial; -1 if it did not.
    std::array<float, kTrials> seconds;
    std::array<float, kTrials> bits; // Rate-distortion cost. That of kWhole is merge's.
    std::array<float, kWhole> satd_costs;
    float split_flag_bits; // Which the cost of kSplit has, and the others lack.
    float margin;          // The least by which an ancestor's split won.
    float stands_for;      // CUs of its size, as only some are kept.
};

using Clock = std::chrono::steady_clock;

// One CU's analysis, while it runs.
struct Tally {
    Record record;
    const Analysis::ModeDepth *modes;
    float lambda;
    size_t first_descendant;
    int running;
    Clock::time_point since;

    [[nodiscard]] float bits_of(const Mode &mode) const {
        const bool is_coded = mode.rdCost != 0 && mode.rdCost != MAX_INT64;
        return is_coded ? static_cast<float>(mode.rdCost) / lambda : kNever;
    }

    // Time from now on is this trial's.
    void turn_to(int trial) {
        const Clock::time_point now = Clock::now();
        record.seconds[running] += std::chrono::duration<float>(now - since).count();
        running = trial;
        since = now;
    }

    bool start(int trial, int findings) {
        const bool is_first =
            std::count(record.findings.begin(), record.findings.end(), -1) == kTrials;
        if (is_first && modes->bestMode)
            record.bits[kWhole] = bits_of(*modes->bestMode);
        record.findings[trial] = static_cast<int8_t>(findings);
        turn_to(trial);
        return true;
    }
};

thread_local std::array<Tally, NUM_CU_DEPTH> tallies;
thread_local std::vector<Record> ctu_records;
thread_local std::array<unsigned, NUM_CU_DEPTH> seen;

void write_ctu() {
    static FILE *const file = fopen(getenv("BLOCKWARP_TRACE"), "wb");
    if (!file || fwrite(ctu_records.data(), sizeof(Record), ctu_records.size(), file) !=
                     ctu_records.size()) {
        perror("BLOCKWARP_TRACE");
        abort();
    }
    ctu_records.clear();
}

} // namespace

// trace.sh inserts the calls to these two.
void trace_resume(const CUGeom &geometry, bool both_lists) {
    tallies[geometry.depth].turn_to(both_lists ? kBothLists : k2Nx2N);
}

void trace_whole_is_done(const CUGeom &geometry) {
    Tally &tally = tallies[geometry.depth];
    tally.start(kWhole, 0);
    for (int trial = 0; trial < kWhole; ++trial) {
        if (tally.record.findings[trial] < 0)
            continue;
        const Mode &mode = tally.modes->pred[kModeOfTrial[trial]];
        tally.record.bits[trial] = tally.bits_of(mode);
        tally.record.satd_costs[trial] = static_cast<float>(mode.sa8dCost);
    }
}

CuTrials::CuTrials(Analysis &analysis, const CUData &ctu, const CUGeom &geometry)
    : analysis_(analysis),
      geometry_(geometry),
      hint_(analysis.m_hints->of_cu(ctu, geometry)),
      tries_split_(false),
      needs_inter_(false) {
    analysis.m_trials[geometry.depth] = this;
    Tally &tally = tallies[geometry.depth];
    tally = {{},
             &analysis.m_modeDepth[geometry.depth],
             static_cast<float>(analysis.m_rdCost.m_lambda2) / 256,
             ctu_records.size(),
             kWhole,
             Clock::now()};
    tally.record.findings.fill(-1);
    tally.record.bits.fill(kNever);
    tally.record.satd_costs.fill(kNever);
    tally.record.margin = kNever;
    size_t count = 0;
    const int8_t *evidence = bw_hints_evidence(analysis.m_hints->handle, hint_, &count);
    std::copy_n(evidence, std::min(count, tally.record.evidence.size()),
                tally.record.evidence.begin());
}

CuTrials::~CuTrials() {
    Tally &tally = tallies[geometry_.depth];
    Record &record = tally.record;
    tally.turn_to(kWhole);
    if (tries_split_) {
        record.bits[kSplit] = tally.bits_of(tally.modes->pred[Analysis::PRED_SPLIT]);
        const auto *least = std::min_element(record.bits.begin(), record.bits.begin() + kSplit);
        const auto trial = least - record.bits.begin();
        if (*least != kNever) {
            const float whole =
                trial < kWhole ? tally.bits_of(tally.modes->pred[kModeOfTrial[trial]])
                               : std::min(tally.bits_of(tally.modes->pred[Analysis::PRED_MERGE]),
                                          tally.bits_of(tally.modes->pred[Analysis::PRED_SKIP]));
            record.split_flag_bits = std::max(whole - *least, 0.0F);
        }
        const float margin = *least + record.split_flag_bits - record.bits[kSplit];
        for (size_t i = tally.first_descendant; i < ctu_records.size(); ++i)
            ctu_records[i].margin = std::min(ctu_records[i].margin, margin);
    }
    constexpr std::array<unsigned, NUM_CU_DEPTH> kOneIn = {1, 3, 7, 17};
    record.stands_for = static_cast<float>(kOneIn[geometry_.depth]);
    if (hint_ && seen[geometry_.depth]++ % kOneIn[geometry_.depth] == 0)
        ctu_records.push_back(record);
    if (geometry_.depth == 0)
        write_ctu();
}

bool CuTrials::is_worth(int trial) {
    return tallies[geometry_.depth].start(trial, best() ? findings() : 0);
}

bool CuTrials::whole() {
    return true;
}

bool CuTrials::split() {
    return tries_split_ = is_worth(kSplit);
}

bool CuTrials::beyond_merge() {
    return true;
}

bool CuTrials::intra() {
    // x265 may yet pass it over, and leave an earlier CU's cost there.
    analysis_.m_modeDepth[geometry_.depth].pred[Analysis::PRED_INTRA].rdCost = 0;
    return is_worth(kIntra);
}

bool CuTrials::intra_quarters() {
    return geometry_.log2CUSize != 3 || is_worth(kIntraQuarters);
}

bool CuTrials::inter(Mode & /*mode*/, int part_size) {
    return is_worth(part_size);
}

bool CuTrials::both_lists(Mode & /*mode*/) {
    return is_worth(kBothLists);
}

} // namespace X265_NS
