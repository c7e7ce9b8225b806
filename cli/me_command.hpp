// `blockwarp me`: estimates a clip's motion, dumps it and draws it.
#pragma once

#include "cli/engine_options.hpp"
#include "cli/output/output_settings.hpp"

#include <string>

namespace bw::cli {

struct MeSettings {
    std::string input;
    OutputSettings output;
    EngineOptions options;
};

void run_me(const MeSettings &settings);

} // namespace bw::cli
