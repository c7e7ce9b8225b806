// Audio that a container cannot hold as it is.
#pragma once

#include "cli/output/muxer.hpp"
#include "cli/output/track.hpp"

#include <memory>

namespace bw::cli {

// Encodes the stream anew, in the container's usual codec. Null if this FFmpeg cannot.
std::unique_ptr<Track> convert_audio(const AVStream &source, Muxer &muxer);

} // namespace bw::cli
