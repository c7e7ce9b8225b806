// The policy: a small network that says, from a CU's costs, which trials are worth their time.
//
// For each trial it estimates log2 of what the trial is likely to gain over what it takes.
// encoder/fitting/ fits it to an encoder's own results, and writes fitted_policy.cpp.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kEvidence, 28); // advise.h lists them.
BW_CONSTANT(kFindings, 4);  // bw_finding.
BW_CONSTANT(kNeurons, 24);
BW_CONSTANT(kTrials, 12); // bw_trial.

BW_CONSTANT(kTry2Nx2N, 0x001);
BW_CONSTANT(kTryHalves, 0x006);
BW_CONSTANT(kTryIntraQuarters, 0x008);
BW_CONSTANT(kTryAsymmetric, 0x0f0);
BW_CONSTANT(kTryIntra, 0x100);
BW_CONSTANT(kTryBothLists, 0x200);
BW_CONSTANT(kTryWhole, 0x400);
BW_CONSTANT(kTrySplit, 0x800);

// Weights are in 256ths. Evidence, neurons, biases and scores are in 32nds, so no sum can pass
// 2^31 while weights and biases stay under 2^11, which the fitting sees to.
BW_CONSTANT(kPolicyWeightShift, 8);
BW_CONSTANT(kPolicyOne, 32);
BW_CONSTANT(kHastePerOctave, 8);

typedef struct Policy {
    int16_t neuron_weights[kNeurons][kEvidence];
    int16_t neuron_biases[kFindings][kNeurons];
    int16_t trial_weights[kTrials][kNeurons];
    int16_t trial_biases[kTrials];
} Policy;

// A mask of the trials that are worth their time.
BW_FUNCTION int worthwhile_trials(BW_GLOBAL const Policy *policy, const int8_t *evidence,
                                  int findings, int haste) {
    int neurons[kNeurons];
    for (int n = 0; n < kNeurons; ++n) {
        int sum = 0;
        for (int i = 0; i < kEvidence; ++i)
            sum += policy->neuron_weights[n][i] * evidence[i];
        neurons[n] = max_int((sum >> kPolicyWeightShift) + policy->neuron_biases[findings][n], 0);
    }
    int trials = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
        int sum = 0;
        for (int n = 0; n < kNeurons; ++n)
            sum += policy->trial_weights[trial][n] * neurons[n];
        const int score = (sum >> kPolicyWeightShift) + policy->trial_biases[trial];
        trials |= (score >= haste * (kPolicyOne / kHastePerOctave)) << trial;
    }
    return trials;
}

BW_NAMESPACE_END
