// `blockwarp shots`: lists a clip's shots.
#pragma once

#include "cli/clip_settings.hpp"

namespace bw::cli {

void run_shots(const ClipSettings &settings);

} // namespace bw::cli
