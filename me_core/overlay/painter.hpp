// Draws a field onto its picture.
#pragma once

#include "base/image.hpp"
#include "me_core/field.hpp"
#include "me_core/settings.hpp"

namespace bw::me {

class Painter {
public:
    // `pool` is that of the engine's device.
    Painter(const Settings & /*settings*/, const std::shared_ptr<BufferPool> & /*pool*/) {}

    // What the option `show` needs of a picture that may become a reference; null if nothing.
    std::shared_ptr<const ColourCopy> keep_colours(const Image & /*image*/) { return nullptr; }

    // The field is in host memory, and the canvas is of its size.
    void draw(const Field & /*field*/, const Image & /*canvas*/) {}
};

} // namespace bw::me
