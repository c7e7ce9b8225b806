// `blockwarp oilpaint`: paints a clip or a picture.
#pragma once

#include "cli/clip_settings.hpp"

namespace bw::cli {

void run_oilpaint(const ClipSettings &settings);

} // namespace bw::cli
