// The sample scene's hot-air balloons.
#include "media/landscape/cutout.hpp"
#include "media/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bw::media {
namespace {

constexpr double kCrown = -0.95;
constexpr double kMouth = 1.38;
constexpr double kBasket = 1.64;
constexpr double kGoresInView = 10;

// The envelope's radius at height y: a dome on a cone.
double girth(double y) {
    if (y < 0)
        return std::sqrt(std::max(1 - y * y / (kCrown * kCrown), 0.0));
    return 0.19 + 0.81 * std::cos(std::numbers::pi / 2 * std::pow(y / kMouth, 1.08));
}

Colour dye(const Livery &livery, double gore, double latitude) {
    const double wave = std::abs(std::fmod(gore, 2) - 1);
    const double step =
        livery.per_height * latitude + livery.per_gore * std::floor(gore) + livery.zigzag * wave;
    return rgb(livery.colours[static_cast<size_t>(step) % livery.colours.size()]);
}

Colour envelope(const Livery &livery, Point p) {
    const double radius = girth(p.y);
    if (p.y > kMouth || std::abs(p.x) >= radius)
        return Colour{};
    const double longitude = std::asin(p.x / radius);
    const double gore = (longitude / std::numbers::pi + 0.5) * kGoresInView;
    const double across = gore - std::floor(gore) - 0.5;
    // Seen from a little below, level seams arch upward.
    const double level = p.y + 0.1 * radius * std::cos(longitude);
    const double latitude = (level - kCrown) / (kMouth - kCrown);

    // Each gore (vertical panel) bulges, so its normal turns further than the envelope's.
    const double turn = longitude + 0.75 * across;
    const double rise = p.y < 0 ? -p.y / -kCrown : -0.6 * ramp(0, 0.9, p.y);
    const double facing =
        std::sqrt(1 - rise * rise) * (0.62 * std::cos(turn) - 0.72 * std::sin(turn)) + 0.32 * rise;
    const double tape = ramp(0.44, 0.5, std::abs(across));
    const double seam = ramp(0.4, 0.5, std::abs(std::fmod(22 * latitude, 1) - 0.5));
    const double creases = fractal({3 * gore, 22 * p.y}, 7, 3, 0.7);

    const Colour cloth = latitude > 0.95 ? rgb(0x4a3038) : dye(livery, gore, latitude);
    const Colour light =
        mix(Colour{0.5F, 0.5F, 0.66F, 1}, Colour{1.06F, 1, 0.92F, 1}, ramp(-0.45, 0.95, facing));
    const Colour lit = shaded(cloth * light, 1 - 0.2 * tape - 0.06 * seam + 0.05 * creases);
    return mix(lit, rgb(0xfff4dc), 0.2 * ramp(0.8, 1, facing));
}

void paint_basket(Cutout &cutout) {
    for (const double side : {-1.0, -0.35, 0.35, 1.0})
        cutout.stroke({0.18 * side, kMouth}, {0.1 * side, kBasket}, 0.006, rgb(0x382c2c));
    cutout.stroke({0, kMouth + 0.03}, {0, kMouth + 0.1}, 0.035, faded(rgb(0xff9a30), 0.85));
    cutout.stroke({0, kMouth + 0.06}, {0, kMouth + 0.11}, 0.016, rgb(0xfff4c0));
    for (const double x : {-0.04, 0.045})
        cutout.stroke({x, kBasket - 0.05}, {x, kBasket}, 0.022, rgb(0x403444));
    for (int cane = 0; cane <= 10; ++cane) {
        const double x = 0.02 * (cane - 5);
        const Colour wicker = shaded(rgb(0x96683a), 1 - 3 * x - 0.15 * (cane % 2));
        cutout.stroke({x, kBasket + 0.01}, {0.88 * x, kBasket + 0.14}, 0.016, wicker);
    }
    cutout.stroke({-0.105, kBasket}, {0.105, kBasket}, 0.016, rgb(0x4c3020));
}

} // namespace

Cutout paint_balloon(const Livery &livery, double resolution) {
    Cutout cutout(1.05, -1, 1.85, resolution);
    paint_basket(cutout);
    cutout.shade([&](Point p, Colour basket) {
        // Nine samples a texel smooth the outline and the pattern.
        Colour cloth{};
        for (const double dy : {-1.0, 0.0, 1.0}) {
            for (const double dx : {-1.0, 0.0, 1.0})
                cloth += envelope(livery, p + 1 / (3 * resolution) * Point{dx, dy}) / 9;
        }
        const Colour colour = over(cloth, basket);
        return mix(colour, rgb(0xc4c0d4) * alpha(colour), livery.haze);
    });
    return cutout;
}

} // namespace bw::media
