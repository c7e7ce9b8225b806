// SPDX-License-Identifier: GPL-2.0-or-later
#include "gpu_me_policy.h"

#include <algorithm>

namespace X265_NS {

void PolicyState::start(const Policy &policy) {
    policy_ = &policy;
    std::fill_n(sums_, kNeurons, 0);
    std::fill_n(inputs_, kInputs, 0);
}

void PolicyState::set(int input, int value) {
    value = std::clamp(value, -127, 127);
    const auto change = static_cast<int16_t>(value - inputs_[input]);
    if (change == 0)
        return;
    inputs_[input] = static_cast<int8_t>(value);
    const int16_t *weights = policy_->neuron_weights[input];
    for (int n = 0; n < kNeurons; ++n)
        sums_[n] += weights[n] * change;
}

int PolicyState::score(Trial trial) const {
    constexpr int16_t kMostActive = 8191;
    int sum = 0;
    for (int n = 0; n < kNeurons; ++n) {
        const auto activity =
            static_cast<int16_t>((sums_[n] >> kWeightShift) + policy_->neuron_biases[trial][n]);
        sum += policy_->trial_weights[trial][n] * std::clamp<int16_t>(activity, 0, kMostActive);
    }
    return (sum >> kWeightShift) + policy_->trial_biases[trial];
}

} // namespace X265_NS
