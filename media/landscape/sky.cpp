// The sample scene's morning sky.
#include "media/landscape/cutout.hpp"
#include "media/noise.hpp"

#include <cmath>

namespace bw::media {
namespace {

constexpr Point kSun{-0.62, 0.37};

double glow(Point p, double radius) {
    return std::exp(-length(p - kSun) / radius);
}

Colour clear_sky(Point p) {
    Colour colour = mix(rgb(0x24589e), rgb(0x74a9d6), ramp(-0.15, 0.3, p.y));
    colour = mix(colour, rgb(0xf6cfb4), ramp(0.16, 0.56, p.y));
    return mix(colour, rgb(0xffd898), 0.95 * glow(p, 0.3));
}

// How thick the cloud is in the direction of `p`: a level sheet, seen in perspective.
double cloud_depth(Point p) {
    const double distance = 1 / (0.78 - p.y);
    const Point sheet{1.7 * p.x * distance, 4.4 * distance};
    return fractal(sheet, 23, 8, 0.58);
}

} // namespace

Cutout paint_sky(double half_width, double resolution) {
    Cutout sky(half_width, -0.04, 0.68, resolution);
    sky.shade([](Point p, Colour) {
        // Thin mottled cloud everywhere leaves no patch without something to match.
        const double veil = fractal({9 * p.x + 14 * p.y, 38 * p.y}, 5, 5, 0.78);
        Colour colour = mix(clear_sky(p), rgb(0xfff0e6), 0.09 + 0.065 * veil);

        const double depth = cloud_depth(p);
        const double sunward = depth - cloud_depth(p + Point{-0.007, 0.007});
        const Colour shadow = mix(rgb(0x8f93bd), rgb(0xe0a99c), 1.6 * glow(p, 0.5));
        const Colour cloud = mix(rgb(0xffe9d2), shadow, 0.1 + 0.75 * depth - 1.5 * sunward);
        colour = mix(colour, cloud, 0.92 * ramp(0.0, 0.5, depth) * ramp(0.62, 0.3, p.y));

        return mix(colour, rgb(0xfffbe8), 1.7 * glow(p, 0.05));
    });
    return sky;
}

} // namespace bw::media
