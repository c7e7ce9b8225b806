// A picture on the device, with all that is worked out once however often it is searched.
#pragma once

#include "base/image.hpp"
#include "me_core/cut/thumbnail.h"
#include "me_core/flow/pyramid.hpp"
#include "me_core/plane.h"
#include "me_core/settings.hpp"
#include "runtime/batch.hpp"

namespace bw::me {

// Uninitialised, margins included.
Plane allocate_plane(Batch &batch, int width, int height, int depth);

class Picture {
public:
    // Queues the work in `batch`, which it keeps.
    Picture(Batch batch, const Image &image, Goal goal);

    [[nodiscard]] const Plane &luma() const { return luma_; }
    [[nodiscard]] const Pyramid &pyramid() const { return pyramid_; }
    [[nodiscard]] const Thumbnail &thumbnail() const { return thumbnail_; }
    // Follow it before reading the planes.
    [[nodiscard]] const Batch &preparation() const { return batch_; }

    [[nodiscard]] bool is_comparable_with(const Picture &other) const {
        return luma_.width == other.luma_.width && luma_.height == other.luma_.height &&
               luma_.depth == other.luma_.depth;
    }

private:
    Batch batch_;
    Plane luma_{}; // At most kMaxSearchDepth bits deep.
    Pyramid pyramid_{};
    Thumbnail thumbnail_{};
};

// Lets what `batch` queues from now on read the picture.
void use_picture(Batch &batch, const std::shared_ptr<const Picture> &picture);

} // namespace bw::me
