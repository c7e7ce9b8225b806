// The options of interpolation, and those of FFmpeg's minterpolate that it accepts.
#pragma once

#include "base/options.hpp"

namespace bw::temporal {

enum class Mixing { mci, blend, dup };

struct InterpolateSettings {
    bw_rational rate;
    Mixing mixing;
    bool finds_cuts, skips_repeats;
    double cut_threshold; // As gpu_me's.
};

const OptionTable &interpolate_options();
InterpolateSettings read_interpolate_settings(const OptionValues &values);

} // namespace bw::temporal
