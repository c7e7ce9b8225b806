// The one thing that the decoder wants from EXIF data.
#pragma once

#include "jpeg_gpu/file.hpp"

namespace bw::jpeg {

// The orientation, 1 to 8, in a TIFF structure's first directory; 1 if there is no valid one.
int exif_orientation(Bytes tiff);

} // namespace bw::jpeg
