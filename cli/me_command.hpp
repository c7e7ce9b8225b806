// `blockwarp me`: estimates a clip's motion, dumps it and draws it.
#pragma once

#include "cli/clip_settings.hpp"

namespace bw::cli {

void run_me(const ClipSettings &settings);

} // namespace bw::cli
