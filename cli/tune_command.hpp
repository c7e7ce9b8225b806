// `blockwarp tune`, which fits the JPEG decoder's model to this machine.
#pragma once

#include "cli/engine_options.hpp"

namespace bw::cli {

void run_tune(const EngineOptions &options);

} // namespace bw::cli
