// `blockwarp jpeg`, which decodes files and folders.
#pragma once

#include "cli/engine_options.hpp"
#include "cli/jpeg_plan.hpp"

namespace bw::cli {

struct JpegSettings {
    JpegPaths paths;
    bool overwrite = false;
    EngineOptions options;
};

// Whether every file was written. One that fails is reported, and does not stop the others.
[[nodiscard]] bool run_jpeg(const JpegSettings &settings);

} // namespace bw::cli
