// What a file says beside its picture.
#pragma once

#include "jpeg_gpu/markers.hpp"

namespace bw::jpeg {

// The first application segment or comment in `bytes`, unless a scan comes before it.
std::optional<Segment> first_metadata(Bytes bytes);

// Empty unless the file has every part of one, each just once.
std::vector<uint8_t> icc_profile(Bytes file);

} // namespace bw::jpeg
