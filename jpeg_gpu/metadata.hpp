// A file's application segments and comments, its EXIF orientation and its ICC profile.
#pragma once

#include "jpeg_gpu/markers.hpp"

namespace bw::jpeg {

// The first application segment or comment in `bytes`, unless a scan comes before it.
std::optional<MarkerSegment> first_metadata(Bytes bytes);

// The orientation, 1 to 8, in a TIFF structure's first directory; 1 if there is no valid one.
int exif_orientation(Bytes tiff);

// Empty unless the file has every part of the profile exactly once.
std::vector<uint8_t> icc_profile(Bytes file);

} // namespace bw::jpeg
