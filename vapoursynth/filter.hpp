// One piece of glue for every filter of <blockwarp/filter.h>.
#pragma once

#include "vapoursynth/node.hpp"

#include <blockwarp/filter.h>

namespace bw::vs {

// `name` and `options` are as for bw_filter_create().
Clip apply_filter(const Clip &clip, const bw_filter_info &filter, const std::string &options);

} // namespace bw::vs
