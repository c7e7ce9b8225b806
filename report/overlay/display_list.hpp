// An overlay as primitives in painting order, and their sorting into the compositor's bins.
#pragma once

#include "me_core/geometry.h"
#include "report/overlay/composite.h"

#include <span>
#include <vector>

namespace bw::report {

using me::Rectangle;

// In pixels; the picture's top left corner is (0, 0).
struct Position {
    float x, y;
};

// In pixels.
struct Pen {
    float width;
    float head_length; // 0 draws a plain line.
    float outline;
    Ink ink;
};

// Keeps its memory from one picture to the next.
class DisplayList {
public:
    // Empties the list, for a picture of this size.
    void start(int width, int height);

    // Both clip to the picture.
    void add_box(Rectangle box, Ink ink);
    // The ends differ, and are less than 500 pixels apart.
    void add_arrow(Position tail, Position tip, const Pen &pen);

    // Brings starts() and entries(), which are as CompositePass describes them, up to date.
    void sort_into_bins();

    [[nodiscard]] Grid bins() const;
    [[nodiscard]] std::span<const Primitive> primitives() const { return primitives_; }
    [[nodiscard]] std::span<const uint32_t> starts() const { return starts_; }
    [[nodiscard]] std::span<const uint32_t> entries() const { return entries_; }

private:
    void add(Shape shape, Rectangle bounds, Ink ink, const Arrow &arrow);

    int width_ = 0;
    int height_ = 0;
    std::vector<Primitive> primitives_;
    std::vector<uint32_t> starts_;
    std::vector<uint32_t> entries_;
};

} // namespace bw::report
