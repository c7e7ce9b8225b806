// `blockwarp oilpaint`: paints a clip or a picture.
#pragma once

#include "cli/engine_options.hpp"
#include "cli/output/output_settings.hpp"

#include <string>

namespace bw::cli {

struct OilPaintSettings {
    std::string input;
    OutputSettings output;
    EngineOptions options;
};

void run_oilpaint(const OilPaintSettings &settings);

} // namespace bw::cli
