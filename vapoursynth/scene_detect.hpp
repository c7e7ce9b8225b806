// SceneDetect, which marks the library's scene cuts in the usual frame properties.
#pragma once

#include "vapoursynth/node.hpp"

#include <vector>

namespace bw::vs {

constexpr const char *kFirstOfShot = "_SceneChangePrev";
constexpr const char *kLastOfShot = "_SceneChangeNext";

// Those of the motion engine's options that bear on cuts.
std::vector<const bw_option *> scene_detect_options();

Clip detect_scenes(const Clip &clip, const std::string &options);

} // namespace bw::vs
