// SPDX-License-Identifier: GPL-2.0-or-later
// Tells the policy what x265 has found out about a CU, and asks it about each trial.
#include "analysis.h"
#include "frame.h"
#include "framedata.h"
#include "gpu_me_trace.h"

#include <blockwarp/hints.h>

#include <algorithm>
#include <utility>

namespace X265_NS {
namespace {

static_assert(int{SIZE_2Nx2N} == kTrialInter && int{SIZE_NxN} == kTrialIntraQuarters &&
              int{SIZE_nRx2N} == kTrialIntra - 1);

constexpr int kScorePerHaste = kPolicyOne / 4; // Each 4 more double the price of time.

// 8 log2(1 + |value|) with the value's sign. A float's exponent and its first bits are that.
int level_of(float value) {
    const float size = 1 + std::abs(value);
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const int level = static_cast<int>(bits >> 20) - 8 * 127;
    return value < 0 ? -level : level;
}

// By how much `cost` lies below `other`, in 256ths of their mean.
int lead_of(int64_t cost, int64_t other) {
    const auto own = static_cast<float>(cost), theirs = static_cast<float>(other);
    return level_of(512 * (theirs - own) / (theirs + own + 1));
}

int flag(bool value) {
    return value * kPolicyOne;
}

int64_t worst_tile(const Mode &mode) {
    const intptr_t side = mode.predYuv.m_size;
    sse_t worst = 0;
    for (intptr_t y = 0; y < side; y += 8)
        for (intptr_t at = y * side; at < (y + 1) * side; at += 8)
            worst =
                std::max(worst, primitives.cu[BLOCK_8x8].sse_pp(mode.fencYuv->m_buf[0] + at, side,
                                                                mode.predYuv.m_buf[0] + at, side));
    return static_cast<int64_t>(worst);
}

} // namespace

CuTrials::CuTrials(Analysis &analysis, const CUData &ctu, const CUGeom &geometry, int qp)
    : analysis_(analysis),
      geometry_(geometry),
      prunes_(analysis.m_hints && analysis.m_hints->prunes &&
              !(geometry.flags & CUGeom::SPLIT_MANDATORY)),
      codes_every_mode_(true),
      least_score_(analysis.m_param->gpuMeHaste * kScorePerHaste),
      log2_tiles_(2 * (static_cast<int>(geometry.log2CUSize) - 3)),
      tried_(0),
      latest_(kTrials),
      best_cost_(0),
      merge_satd_(0) {
    analysis.m_trials[geometry.depth] = this;
    if (!prunes_)
        return;
    bits_per_rd_cost_ =
        256 / static_cast<float>(std::max<uint64_t>(analysis.m_rdCost.m_lambda2, 1));
    bits_per_satd_ = 256 / static_cast<float>(std::max<uint64_t>(analysis.m_rdCost.m_lambda, 1));
    trace::start_cu(analysis, geometry);
    policy_.start(trace::policy());
    note_surroundings(ctu, qp);
    note_parent();
}

CuTrials::~CuTrials() {
    if (prunes_)
        trace::end_cu(geometry_);
    analysis_.m_trials[geometry_.depth] = nullptr;
}

const Mode *CuTrials::best() const {
    return analysis_.m_modeDepth[geometry_.depth].bestMode;
}

const Mode &CuTrials::mode(int number) const {
    return analysis_.m_modeDepth[geometry_.depth].pred[number];
}

int CuTrials::rd_level(int64_t cost) const {
    return level_of(static_cast<float>(cost) * bits_per_rd_cost_);
}

int CuTrials::satd_level(int64_t cost) const {
    return level_of(static_cast<float>(cost) * bits_per_satd_);
}

void CuTrials::note_surroundings(const CUData &ctu, int qp) {
    const FrameHints &hints = *analysis_.m_hints;
    size_t count = 0;
    const int8_t *evidence = bw_hints_evidence(hints.handle, hints.of_cu(ctu, geometry_), &count);
    for (size_t i = 0; i < std::min<size_t>(count, kEvidenceInputs); ++i)
        policy_.set(static_cast<int>(i), evidence[i]);

    const x265_param &param = *analysis_.m_param;
    policy_.set(kHaste, 4 * param.gpuMeHaste);
    policy_.set(kUsesRdoq, flag(param.rdoqLevel > 0));
    policy_.set(kIsIntraSlice, flag(analysis_.m_slice->isIntra()));
    policy_.set(kIsReference, flag(IS_REFERENCED(analysis_.m_frame)));
    policy_.set(kTypicalCost, satd_level(int64_t{4} * hints.typical_cost << (X265_DEPTH - 8)));
    policy_.set(kQp, 4 * (qp - 30));
    policy_.set(kSize, 8 * log2_tiles_);

    // What lies left of the CU and above it is settled, and is in the picture's CTUs.
    uint32_t left_part = 0, above_part = 0;
    const CUData *left = ctu.getPULeft(left_part, geometry_.absPartIdx);
    const CUData *above = ctu.getPUAbove(above_part, geometry_.absPartIdx);
    const auto deeper = [&](const CUData *cu, uint32_t part) {
        return cu ? 16 * (cu->m_cuDepth[part] - static_cast<int>(geometry_.depth)) : 0;
    };
    policy_.set(kLeftDepth, deeper(left, left_part));
    policy_.set(kAboveDepth, deeper(above, above_part));
    policy_.set(kSkippedNeighbours, 16 * ((left && left->isSkipped(left_part)) +
                                          (above && above->isSkipped(above_part))));
    policy_.set(kIntraNeighbours,
                16 * ((left && left->isIntra(left_part)) + (above && above->isIntra(above_part))));
}

// The quarters gain nothing unless together they beat the parent.
void CuTrials::note_parent() {
    const CuTrials *parent =
        geometry_.depth > 0 ? analysis_.m_trials[geometry_.depth - 1] : nullptr;
    if (!parent || !parent->best())
        return;
    const auto quarter = static_cast<int>(geometry_.absPartIdx / geometry_.numPartitions % 4);
    const auto whole = static_cast<int64_t>(parent->best()->rdCost);
    const auto so_far = static_cast<int64_t>(parent->mode(Analysis::PRED_SPLIT).rdCost);
    policy_.set(kParentIsWhole, flag(true));
    policy_.set(kParentCost, rd_level(whole >> log2_tiles_));
    policy_.set(kParentCoefficients, level_of(static_cast<float>(parent->best()->coeffBits)));
    policy_.set(kParentLead, rd_level(so_far - whole * quarter / 4));
    policy_.set(kQuarterNumber, 16 * quarter);
}

// Takes in the result of the latest trial.
void CuTrials::note_progress() {
    const Trial trial = std::exchange(latest_, kTrials);
    if (trial == kTrials)
        return;
    if (trial == kTrialSplit) {
        const Mode &quarters = mode(Analysis::PRED_SPLIT);
        policy_.set(kTriedSplit, flag(true));
        policy_.set(kSplitGain, rd_level(best_cost_ - static_cast<int64_t>(quarters.rdCost)));
        policy_.set(kSplitCoefficients, level_of(static_cast<float>(quarters.coeffBits)));
        policy_.set(kSplitVectorBits, level_of(static_cast<float>(quarters.mvBits)));
        return;
    }
    if (trial == kTrialInter && !codes_every_mode_)
        note_candidate(mode(Analysis::PRED_2Nx2N));
    if (trial == kTrialBothLists && mode(Analysis::PRED_BIDIR).sa8dCost != MAX_INT64)
        policy_.set(kBothListsRatio,
                    lead_of(static_cast<int64_t>(mode(Analysis::PRED_BIDIR).sa8dCost),
                            static_cast<int64_t>(mode(Analysis::PRED_2Nx2N).sa8dCost)));
    if (!best())
        return;

    const auto cost = static_cast<int64_t>(best()->rdCost);
    const int gain = best_cost_ > 0 ? rd_level(best_cost_ - cost) : 0;
    if (trial == kTrialMergeResidual) {
        policy_.set(kTriedResidual, flag(true));
        policy_.set(kResidualGain, gain);
    } else if (trial != kTrialWhole && (codes_every_mode_ || trial >= kTrialCodeInter)) {
        policy_.set(kTriedCoding, flag(true));
        policy_.set(kCodingGain, std::max<int>(gain, policy_.inputs()[kCodingGain]));
    }
    best_cost_ = cost;
    policy_.set(kBestCost, rd_level(4 * cost >> log2_tiles_));
    policy_.set(kBestCoefficients, level_of(static_cast<float>(best()->coeffBits)));
    policy_.set(kBestIsSkip, flag(best()->cu.isSkipped(0)));
    if (has_tried(kTrialSplit))
        policy_.set(kSplitGain,
                    rd_level(cost - static_cast<int64_t>(mode(Analysis::PRED_SPLIT).rdCost)));
}

void CuTrials::note_candidate(const Mode &candidate) {
    const auto satd = static_cast<int64_t>(candidate.sa8dCost);
    policy_.set(kCandidateGain, satd_level(merge_satd_ - satd));
    policy_.set(kCandidateRatio, lead_of(satd, merge_satd_));
    policy_.set(kCandidateBits, level_of(static_cast<float>(candidate.sa8dBits)));
    policy_.set(kCandidateIsTwo, flag(candidate.cu.m_partSize[0] != SIZE_2Nx2N));
    if (has_tried(kTrialSplit))
        policy_.set(kCandidateOverSplit,
                    lead_of(satd, static_cast<int64_t>(mode(Analysis::PRED_SPLIT).sa8dCost)));
}

bool CuTrials::is_worth(Trial trial) {
    if (!prunes_)
        return true;
    note_progress();
    // Until some mode has been coded, nothing is ruled out: there may be no usable merge candidate.
    const bool is_needed = trial != kTrialWhole && trial != kTrialMergeResidual && !best();
    if (!trace::decide(geometry_, trial, policy_,
                       is_needed ? INT_MAX : policy_.score(trial) - least_score_))
        return false;
    tried_ |= 1 << trial;
    latest_ = trial;
    return true;
}

bool CuTrials::whole(bool usual) {
    if (!prunes_)
        return usual;
    policy_.set(kUsuallyWhole, flag(usual));
    if (!(geometry_.flags & CUGeom::LEAF))
        return is_worth(kTrialWhole);
    trace::decide(geometry_, latest_ = kTrialWhole, policy_, INT_MAX);
    return true;
}

bool CuTrials::merge_residual(const Mode &skip) {
    if (!prunes_)
        return true;
    codes_every_mode_ = false;
    best_cost_ = static_cast<int64_t>(skip.rdCost);
    merge_satd_ = static_cast<int64_t>(skip.sa8dCost);
    const bw_cu_hint &hint =
        *analysis_.m_hints->of_cu(*skip.cu.m_encData->getPicCTU(skip.cu.m_cuAddr), geometry_);
    policy_.set(kSkipSatd, satd_level(4 * merge_satd_ >> log2_tiles_));
    policy_.set(kSkipSatdOverHint,
                lead_of(int64_t{hint.inter_cost} << (X265_DEPTH - 8), merge_satd_));
    policy_.set(kSkipLuma,
                rd_level(int64_t{16} * static_cast<int64_t>(skip.lumaDistortion) >> log2_tiles_));
    policy_.set(kSkipChroma,
                rd_level(int64_t{64} * static_cast<int64_t>(skip.chromaDistortion) >> log2_tiles_));
    policy_.set(kSkipWorstTile, rd_level(16 * worst_tile(skip)));
    if (is_worth(kTrialMergeResidual))
        return true;
    latest_ = kTrialWhole;
    return false;
}

bool CuTrials::split(bool usual) {
    if (!prunes_)
        return usual;
    policy_.set(kUsuallySplit, flag(usual));
    return is_worth(kTrialSplit);
}

// Below rd 5, x265 comes to every other mode by way of inter 2Nx2N.
bool CuTrials::beyond_merge(bool usual) {
    codes_every_mode_ = false;
    return prunes_ ? is_worth(kTrialInter) : usual;
}

bool CuTrials::inter(Mode &candidate, int part_size) {
    const bool is_granted = part_size == SIZE_2Nx2N && has_tried(kTrialInter);
    const bool is_possible = part_size == SIZE_2Nx2N || has_tried(kTrialInter);
    if (!prunes_ || is_granted || (is_possible && is_worth(static_cast<Trial>(part_size))))
        return true;
    // A parent CU adds up its children's rdCost, so rdCost must stay plausible.
    candidate.rdCost = best()->rdCost + 1;
    candidate.sa8dCost = MAX_INT64;
    candidate.bestME[0][0].cost = candidate.bestME[0][1].cost = MAX_UINT;
    return false;
}

bool CuTrials::both_lists(Mode &candidate) {
    if (!prunes_ || (has_tried(kTrialInter) && is_worth(kTrialBothLists)))
        return true;
    candidate.rdCost = candidate.sa8dCost = MAX_INT64;
    return false;
}

bool CuTrials::code_inter(const Mode &candidate) {
    if (prunes_) {
        note_progress();
        note_candidate(candidate);
    }
    return is_worth(kTrialCodeInter);
}

bool CuTrials::code_both_lists() {
    if (prunes_)
        note_candidate(mode(Analysis::PRED_BIDIR));
    return is_worth(kTrialCodeBothLists);
}

bool CuTrials::intra() {
    return is_worth(kTrialIntra);
}

bool CuTrials::code_intra() {
    if (prunes_)
        note_candidate(mode(Analysis::PRED_INTRA));
    return is_worth(kTrialCodeIntra);
}

bool CuTrials::intra_quarters() {
    return geometry_.log2CUSize != 3 || is_worth(kTrialIntraQuarters);
}

} // namespace X265_NS
