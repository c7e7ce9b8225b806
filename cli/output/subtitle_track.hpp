// Subtitles that a container cannot hold as they are.
#pragma once

#include "cli/output/muxer.hpp"
#include "cli/output/track.hpp"

#include <memory>

namespace bw::cli {

// Rewrites text subtitles in the container's form. Null if it has none, or they are pictures.
std::unique_ptr<Track> convert_subtitles(const AVStream &source, Muxer &muxer);

} // namespace bw::cli
