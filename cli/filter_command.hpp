// A subcommand for each of the library's filters, such as `blockwarp oilpaint`.
#pragma once

#include "cli/clip_settings.hpp"

#include <blockwarp/filter.h>

#include <string>

namespace bw::cli {

// A command line, for the end of the help.
std::string example_of(const bw_filter_info &filter);

void run_filter(const bw_filter_info &filter, const ClipSettings &settings);

} // namespace bw::cli
