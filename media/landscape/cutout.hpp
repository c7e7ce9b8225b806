// The painted cutouts that make up the sample scene. Stage coordinates count picture heights: x
// from the middle of a 16:9 picture, y down from its top.
#pragma once

#include "media/texture.hpp"

#include <array>
#include <functional>

namespace bw::media {

// A texture that is painted in stage coordinates.
struct Cutout {
    // Covers x from -right to right, and y from top to bottom.
    Cutout(double right, double top, double bottom, double texels_per_unit)
        : texture({static_cast<int>(2 * right * texels_per_unit) + 1,
                   static_cast<int>((bottom - top) * texels_per_unit) + 1}),
          to_stage(Affine::place({}, {-right, top}, 1 / texels_per_unit)),
          to_texels(to_stage.inverse()),
          half_width(right),
          resolution(texels_per_unit) {}

    void stroke(Point from, Point to, double radius, Colour colour) {
        texture.stroke(to_texels(from), to_texels(to), radius * resolution, colour);
    }

    void shade(const std::function<Colour(Point, Colour)> &shader) {
        texture.shade([&](Point p, Colour colour) { return shader(to_stage(p), colour); });
    }

    Texture texture;
    Affine to_stage;
    Affine to_texels;
    double half_width;
    double resolution; // Texels to a unit of the stage.
};

// The scenery, from back to front. The low sun stands to the left.
Cutout paint_sky(double half_width, double resolution);
Cutout paint_peaks(double half_width, double resolution);
Cutout paint_foothills(double half_width, double resolution);
Cutout paint_fields(double half_width, double resolution);
Cutout paint_meadow(double half_width, double resolution);

struct Livery {
    std::array<uint32_t, 6> colours; // 0xRRGGBB, repeated from the crown downward.
    double per_height;               // Colour steps from the crown to the mouth.
    double per_gore;                 // Colour steps from one vertical panel to the next.
    double zigzag;                   // Colour steps by which the bands rise and fall.
    double haze;                     // 0 to 1: how much distance pales it.
};

// A hot-air balloon whose envelope has radius 1 and its widest circle around the origin.
Cutout paint_balloon(const Livery &livery, double resolution);

} // namespace bw::media
