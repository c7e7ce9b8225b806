// The subcommands, and what the command line says to them. Each is defined in a file of its name.
#pragma once

#include "cli/engine_options.hpp"
#include "cli/jpeg_plan.hpp"
#include "cli/output/video_writer.hpp"

#include <string>

namespace bw::cli {

struct ClipSettings {
    std::string input;
    OutputSettings output;
    EngineOptions options;
};

struct JpegSettings {
    JpegPaths paths;
    bool overwrite = false;
    EngineOptions options;
};

void run_me(const ClipSettings &settings);
void run_shots(const ClipSettings &settings);
void run_tune(const EngineOptions &options);
void run_devices(bool as_json);

// Whether every file was written. One that fails is reported, and does not stop the others.
[[nodiscard]] bool run_jpeg(const JpegSettings &settings);

// Each of the library's filters is a subcommand, such as `blockwarp oilpaint`.
void run_filter(const bw_filter_info &filter, const ClipSettings &settings);
// A command line, for the end of the help.
std::string example_of(const bw_filter_info &filter);

} // namespace bw::cli
