// SPDX-License-Identifier: GPL-2.0-or-later
// The policy: a small integer network that scores each trial of x265's analysis, in log2 of what it
// is likely to gain over what it takes. It sees the hints' evidence and what x265 has measured so
// far. fitting/ fits it, and writes gpu_me_fitted.cpp. This header is C++98.
#ifndef X265_GPU_ME_POLICY_H
#define X265_GPU_ME_POLICY_H

#include "common.h"

namespace X265_NS {

// The first eight are HEVC's part modes. Below rd 5, a search and the coding of its result are two
// trials; from rd 5 the first includes the second.
enum Trial {
    kTrialInter = 0, // 2Nx2N. The other shapes, and both lists, need it.
    kTrialIntraQuarters = 3,
    kTrialIntra = 8,
    kTrialBothLists,
    kTrialWhole, // This size at all.
    kTrialSplit,
    kTrialMergeResidual,
    kTrialCodeInter,
    kTrialCodeBothLists,
    kTrialCodeIntra,
    kTrials
};

// A level is 8 log2(1 + bits), with the sign of what it measures. Inputs that are not known are 0.
enum Input {
    kEvidenceInputs = 28, // Those of bw_hints_evidence() come first.

    // The encode and the picture.
    kHaste = kEvidenceInputs,
    kUsesRdoq,
    kIsIntraSlice,
    kIsReference,
    kTypicalCost,

    // The CU and its surroundings.
    kQp,
    kSize,
    kLeftDepth,
    kAboveDepth,
    kSkippedNeighbours,
    kIntraNeighbours,
    kUsuallyWhole,
    kParentIsWhole,
    kParentCost,
    kParentCoefficients,
    kParentLead,
    kQuarterNumber,

    // The best merge candidate, as a skip.
    kSkipSatd,
    kSkipSatdOverHint,
    kSkipLuma,
    kSkipWorstTile,
    kSkipChroma,

    // Its residual.
    kTriedResidual,
    kResidualGain,

    // The quarters.
    kUsuallySplit,
    kTriedSplit,
    kSplitGain,
    kSplitCoefficients,
    kSplitVectorBits,

    // The best whole mode so far.
    kBestCost,
    kBestCoefficients,
    kBestIsSkip,
    kTriedCoding,
    kCodingGain,

    // The prediction that was last searched for.
    kCandidateGain,
    kCandidateRatio,
    kCandidateOverSplit,
    kCandidateBits,
    kCandidateIsTwo,
    kBothListsRatio,

    kInputs
};

// Inputs and scores count 32nds, and weights 256ths. Weights stay under 2^11, so no sum overflows.
enum { kPolicyOne = 32, kWeightShift = 8, kNeurons = 48 };

struct Policy {
    int16_t neuron_weights[kInputs][kNeurons];
    int16_t neuron_biases[kTrials][kNeurons];
    int16_t trial_weights[kTrials][kNeurons];
    int16_t trial_biases[kTrials];
};

extern const Policy kFittedPolicy;

// The neurons' sums for one CU. An input costs time only when it changes.
class PolicyState {
public:
    void start(const Policy &policy);
    void set(int input, int value);
    int score(Trial trial) const;

    const int8_t *inputs() const { return inputs_; }

private:
    const Policy *policy_;
    int32_t sums_[kNeurons];
    int8_t inputs_[kInputs];
};

} // namespace X265_NS

#endif
