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
// The same in `memory`, which has plane_bytes().
Plane plane_in(uint8_t *memory, int width, int height, int depth);
std::size_t plane_bytes(int width, int height, int depth);

struct PicturePlanes {
    Plane luma; // For blocks, at most kMaxSearchDepth bits deep.
    Pyramid pyramid;
    Thumbnail thumbnail; // For cuts.
};

// What a picture is needed for, besides its pyramid.
struct Uses {
    bool blocks = false, cuts = false;
};

// Queues the work in `batch`, which owns the memory.
PicturePlanes make_planes(Batch &batch, const Image &image, Goal goal, Uses uses);

class Picture {
public:
    // Queues the work in `batch`, which it keeps.
    Picture(Batch batch, const Image &image, Goal goal);

    [[nodiscard]] const Plane &luma() const { return planes_.luma; }
    [[nodiscard]] const Pyramid &pyramid() const { return planes_.pyramid; }
    [[nodiscard]] const Thumbnail &thumbnail() const { return planes_.thumbnail; }
    // Follow it before reading the planes.
    [[nodiscard]] const Batch &preparation() const { return batch_; }

    [[nodiscard]] bool is_comparable_with(const Picture &other) const {
        return luma().width == other.luma().width && luma().height == other.luma().height &&
               luma().depth == other.luma().depth;
    }

private:
    Batch batch_;
    PicturePlanes planes_;
};

// Throws unless both are on that device, and alike in size and depth.
void check_comparable(const Device &device, const Picture &current, const Picture &reference);

// Lets what `batch` queues from now on read the picture.
void use_picture(Batch &batch, const std::shared_ptr<const Picture> &picture);

} // namespace bw::me
