// Puts a tiled photo together.
#pragma once

#include "cli/video/main_video.hpp"

#include <map>

namespace bw::video {

// The photo before its crop, from its tiles' packets by stream. Null if a tile is missing or cannot
// be decoded.
Frame assemble_tiles(const MainVideo &photo, const std::map<int, Packet> &packets);

} // namespace bw::video
