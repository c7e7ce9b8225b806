// The sample scene's mountains and fields: height maps, lit and seen from the side.
#include "media/landscape/cutout.hpp"
#include "media/noise.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace bw::media {
namespace {

// A piece of ground at `place`: x as on the stage, y away from the camera.
struct Ground {
    Point place;
    double height;
    double steepness; // 0 where it is level.
    double sunlight;  // 0 to 1.
};

struct Relief {
    double foot;  // The stage's y of the near edge, at height 0.
    double depth; // From the near edge to the far one.
    double tilt;  // How far up the picture a unit of depth leads.
    double (*height)(Point place);
    Colour (*colour)(const Ground &ground);

    [[nodiscard]] Point on_stage(Point place, double at_height) const {
        return {place.x, foot - tilt * place.y - at_height};
    }
};

Ground survey(const Relief &relief, Point place, double height, double step) {
    const Point slope{(relief.height(place + Point{step, 0}) - height) / step,
                      (relief.height(place + Point{0, step}) - height) / step};
    const double facing = (0.85 * slope.x + 0.1 * slope.y + 0.4) / std::sqrt(1 + dot(slope, slope));
    return {place, height, length(slope), ramp(0.05, 0.8, facing)};
}

// Walks each column away from the camera, and paints what rises above all that came before.
void paint_relief(Cutout &cutout, const Relief &relief) {
    const double step = 1 / cutout.resolution;
    tbb::parallel_for(0, cutout.texture.size().width, [&](int column) {
        double skyline = cutout.texture.size().height;
        for (int i = 0; i * step < relief.depth; ++i) {
            const Point place{cutout.to_stage({column + 0.5, 0}).x, i * step};
            const double height = relief.height(place);
            const double top = std::max(cutout.to_texels(relief.on_stage(place, height)).y, 0.0);
            if (top >= skyline)
                continue;
            const Colour colour = relief.colour(survey(relief, place, height, step));
            for (int row = static_cast<int>(top); row < skyline; ++row) {
                const double covered = std::min(row + 1.0, skyline) - std::max<double>(row, top);
                cutout.texture.at(column, row) += faded(colour, covered);
            }
            skyline = top;
        }
    });
}

Colour in_sunlight(Colour surface, double sunlight) {
    return surface * mix(Colour{0.46F, 0.53F, 0.74F, 1}, Colour{1.1F, 0.95F, 0.82F, 1}, sunlight);
}

// Warmer toward the sun.
Colour haze(Point place) {
    return mix(rgb(0xf0cbaa), rgb(0xa9b4d2), ramp(-1.0, 0.5, place.x));
}

double peak_height(Point place) {
    const double massif = 0.17 + 0.13 * ramp(-0.7, 0.35, place.x);
    return massif * ramp(-0.12, 0.3, place.y) * ridges(2.1 * place, 44, 8);
}

Colour peak_colour(const Ground &ground) {
    const double speckle = fractal(45 * ground.place, 3, 4, 0.7);
    const double snow = ground.height + 0.018 * speckle - 0.035 * ground.steepness;
    const Colour rock = shaded(rgb(0x8a7a7c), 1 + 0.16 * speckle);
    const Colour surface = mix(rock, rgb(0xf8f6f8), ramp(0.095, 0.115, snow));
    return mix(in_sunlight(surface, ground.sunlight), haze(ground.place),
               0.18 + 0.62 * ramp(0.17, 0.0, ground.height) + 0.25 * ground.place.y);
}

double foothill_height(Point place) {
    const double canopy = 0.0014 * noise(190 * place, 8);
    return 0.135 * ramp(-0.1, 0.2, place.y) * ridges(1.9 * place, 12, 5) + canopy;
}

Colour foothill_colour(const Ground &ground) {
    const double clearing = ramp(0.1, 0.45, fractal(13 * ground.place, 9, 4, 0.6));
    const Colour surface = mix(rgb(0x38664c), rgb(0x86984e), clearing);
    return mix(in_sunlight(surface, ground.sunlight), haze(ground.place),
               0.2 + 0.42 * ramp(0.095, 0.0, ground.height) + 0.4 * ground.place.y);
}

double field_height(Point place) {
    return 0.03 + 0.036 * fractal({2.6 * place.x, 4 * place.y}, 31, 2, 0.35);
}

Cell field_at(Point place) {
    return mosaic({5.5 * place.x + 2 * place.y, 9 * place.y}, 6);
}

Colour in_valley_air(Colour colour, Point place) {
    return mix(colour, haze(place), 0.03 + 0.5 * place.y * place.y + 0.12 * place.y);
}

Colour field_colour(const Ground &ground) {
    constexpr std::array kCrops{0x6f9c3cU, 0xd9bc58U, 0x8fb046U, 0x55883cU, 0xb7b850U, 0x7ca648U};
    const Cell field = field_at(ground.place);
    const Point across{std::cos(40 * field.tone), 0.5 * std::sin(40 * field.tone)};
    const double furrows = std::sin(520 * dot(ground.place, across));
    const Colour crop = rgb(kCrops[static_cast<size_t>(field.tone * kCrops.size())]);
    const double mottle = fractal(40 * ground.place, 2, 4, 0.85);
    const Colour surface = mix(shaded(crop, 1 + 0.035 * furrows + 0.09 * mottle), rgb(0x46703a),
                               ramp(0.035, 0.01, field.border));
    return in_valley_air(in_sunlight(surface, 0.3 + 1.1 * ground.sunlight), ground.place);
}

// Hedges along some of the fields' borders, and a few copses.
void plant_trees(Cutout &cutout, const Relief &relief) {
    constexpr int kTries = 9000;
    Random random(4);
    for (int i = 0; i < kTries; ++i) {
        const Point place{random.uniform(-cutout.half_width, cutout.half_width),
                          relief.depth * (1 - static_cast<double>(i) / kTries)};
        const double woodland = noise(6 * place, 17);
        if (woodland < 0.52 && (woodland < -0.1 || field_at(place).border > 0.03))
            continue;
        const Point root = relief.on_stage(place, relief.height(place));
        const double radius = random.uniform(0.006, 0.011) * (1.15 - place.y);
        const Colour leaf = mix(rgb(0x5c8a38), rgb(0xa6a23c), random.uniform(-0.6, 0.9));
        cutout.stroke(root, root + Point{2.4 * radius, 0}, 0.35 * radius,
                      faded(rgb(0x1c3434), 0.3));
        for (int tuft = 0; tuft < 26; ++tuft) {
            const Point offset{0.36 * random.normal(), 0.36 * random.normal()};
            const Point at = root + radius * (offset + Point{0, -0.8});
            const Colour lit = in_sunlight(shaded(leaf, 0.8 - 0.3 * (offset.x + offset.y)),
                                           0.45 - offset.x - offset.y);
            cutout.stroke(at, at, 0.36 * radius, in_valley_air(lit, place));
        }
    }
}

} // namespace

Cutout paint_peaks(double half_width, double resolution) {
    Cutout cutout(half_width, 0.22, 0.74, resolution);
    paint_relief(cutout, {0.68, 0.55, 0.17, peak_height, peak_colour});
    return cutout;
}

Cutout paint_foothills(double half_width, double resolution) {
    Cutout cutout(half_width, 0.52, 0.84, resolution);
    paint_relief(cutout, {0.8, 0.4, 0.25, foothill_height, foothill_colour});
    return cutout;
}

Cutout paint_fields(double half_width, double resolution) {
    const Relief relief{1.06, 0.65, 0.43, field_height, field_colour};
    Cutout cutout(half_width, 0.68, 1.06, resolution);
    paint_relief(cutout, relief);
    plant_trees(cutout, relief);
    return cutout;
}

} // namespace bw::media
