// VapourSynth's frames as the library's pictures, without a copy.
#pragma once

#include "vapoursynth/frame.hpp"

#include <blockwarp/image.h>

namespace bw::vs {

// The property that holds a frame's opacity, as a gray frame.
constexpr const char *kAlpha = "_Alpha";

// Throws unless the plugin takes frames of this format.
void check_format(const VSVideoFormat &format);

// `frame` has integer samples.
bw_image image_of(const Frame &frame);

// A frame of the size, format and properties of `model`, and the picture by which to fill it.
struct Canvas {
    explicit Canvas(const Frame &model);

    Frame frame;
    bw_image image;
};

} // namespace bw::vs
