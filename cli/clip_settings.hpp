// What the command line says to a command that works through a clip.
#pragma once

#include "cli/engine_options.hpp"
#include "cli/output/output_settings.hpp"

#include <string>

namespace bw::cli {

struct ClipSettings {
    std::string input;
    OutputSettings output;
    EngineOptions options;
};

} // namespace bw::cli
