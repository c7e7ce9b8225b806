// FFmpeg's frames as blockwarp's images.
#pragma once

#include "cli/video/av.hpp"

#include <blockwarp/image.h>

#include <string>

namespace bw::video {

// The pixel formats that image_of() takes, joined by '|' as the filter `format` wants them.
std::string image_formats();

// A view of the frame's pixels. Throws for any other format.
bw_image image_of(const AVFrame &frame);

} // namespace bw::video
