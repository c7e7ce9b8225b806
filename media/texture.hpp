// A picture with alpha that is painted once and then sampled anywhere.
#pragma once

#include "media/colour.hpp"
#include "media/geometry.hpp"

#include <functional>
#include <span>
#include <vector>

namespace bw::media {

class Texture {
public:
    // What lies beyond the edge: nothing, or the texture again.
    enum class Outside : uint8_t { clear, repeat };

    // Starts out clear.
    explicit Texture(Size size, Outside outside = Outside::clear);

    [[nodiscard]] Size size() const { return size_; }
    Colour &at(int x, int y) { return texels_[size_.index(x, y)]; }

    // Replaces each texel by `shader(its centre, its colour)`, on several threads.
    void shade(const std::function<Colour(Point, Colour)> &shader);

    // Paints an anti-aliased line with round ends; a disc if `from` and `to` are one point.
    void stroke(Point from, Point to, double radius, Colour colour);

    // Composites the texture behind `row`. The first pixel samples the texture at `start`, and each
    // later pixel one `step` further on.
    void paint_behind(std::span<Colour> row, Point start, Point step) const;

    // Bicubic, so that sharpness hardly varies with the sub-pixel phase, and exact at the centres
    // of texels.
    [[nodiscard]] Colour sample(Point p) const;

private:
    [[nodiscard]] Colour texel(int x, int y) const;

    Size size_;
    Outside outside_;
    std::vector<Colour> texels_;
};

} // namespace bw::media
