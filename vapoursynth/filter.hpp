// One piece of glue for every filter of <blockwarp/filter.h>.
#pragma once

#include "vapoursynth/node.hpp"

namespace bw::vs {

// `name` and `options` are as for bw_filter_create().
Clip apply_filter(const Clip &clip, const std::string &name, const std::string &options);

} // namespace bw::vs
