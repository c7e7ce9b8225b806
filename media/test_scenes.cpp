// The plain scenes that tests and benchmarks measure against.
#include "media/scenes.hpp"

#include "media/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace bw::media {
namespace {

// The dead-leaves model, whose discs of every size give a photograph's mix of edges and calm
// areas, with a grain on top so that no block is flat.
Texture leaves(Size size, uint32_t seed, Texture::Outside outside) {
    constexpr double kSmallest = 2.5;
    constexpr double kLargest = 80;
    constexpr size_t kTexelsPerLeaf = 60;

    Texture texture(size, outside);
    Random random(seed);
    for (size_t leaf = 0; leaf < size.area() / kTexelsPerLeaf; ++leaf) {
        const Point place{random.uniform(0, size.width), random.uniform(0, size.height)};
        // Radii with a density of r^-3 make the pattern look alike at every scale.
        const double radius = std::min(kSmallest / std::sqrt(random.uniform()), kLargest);
        const Colour hue = mix(rgb(0xffc890), rgb(0x90d8ff), random.uniform());
        texture.stroke(place, place, radius, shaded(hue, random.uniform(0.2, 0.95)));
    }
    texture.shade([seed](Point p, Colour leaf) {
        const double grain = 0.05 * fractal(0.09 * p, seed, 3, 0.9);
        return over(leaf, rgb(0x788078)) + faded(Colour{1, 1, 1, 0}, grain);
    });
    return texture;
}

// Repeats, but only `margin` pixels past the picture, so that no frame shows a place twice.
Texture backdrop(Size size, int margin, uint32_t seed) {
    return leaves({size.width + margin, size.height + margin}, seed, Texture::Outside::repeat);
}

// How a layer moves about its pivot, per frame.
struct Motion {
    Point velocity{};
    double zoom = 0; // The logarithm of the growth.
    double turn = 0; // Radians.
};

Layer moving(Texture texture, Point pivot, Point start, Motion motion) {
    return {std::move(texture), [=](double frame) {
                return Affine::place(pivot, start + frame * motion.velocity,
                                     std::exp(frame * motion.zoom), frame * motion.turn);
            }};
}

Layer background(Size size, Motion motion, uint32_t seed) {
    const int margin = 64 + static_cast<int>(std::min(3 * length(motion.velocity), 1024.0));
    return moving(backdrop(size, margin, seed), centre(size), centre(size), motion);
}

// `share` is the disc's diameter and `start` its centre at frame 0, as fractions of the picture.
Layer disc(Size size, double share, Point start, Motion motion, uint32_t seed) {
    const double radius = share * std::min(size.width, size.height) / 2;
    // With the picture's parity, a centred disc's texels fall on whole pixels.
    const int side = 2 * static_cast<int>(radius) + 4;
    const Size bounds{side + size.width % 2, side + size.height % 2};
    Texture texture = leaves(bounds, seed, Texture::Outside::clear);
    texture.shade([&](Point p, Colour colour) {
        return faded(colour, std::clamp(radius + 0.5 - length(p - centre(bounds)), 0.0, 1.0));
    });
    return moving(std::move(texture), centre(bounds), {start.x * size.width, start.y * size.height},
                  motion);
}

// Keeps the textures of one seed's layers apart from every other seed's.
uint32_t layer_seed(uint32_t seed, uint32_t layer) {
    return 4 * seed + layer;
}

} // namespace

Scene pan(Size size, Point velocity, uint32_t seed) {
    std::vector<Layer> layers;
    layers.push_back(background(size, {velocity}, layer_seed(seed, 0)));
    return {size, std::move(layers)};
}

Scene moving_object(Size size, Point velocity, Point background_velocity, uint32_t seed) {
    std::vector<Layer> layers;
    layers.push_back(background(size, {background_velocity}, layer_seed(seed, 0)));
    layers.push_back(disc(size, 0.5, {0.5, 0.5}, {velocity}, layer_seed(seed, 1)));
    return {size, std::move(layers)};
}

Scene drift(Size size, uint32_t seed) {
    // A zoom or a turn of this much moves the picture's corners by one pixel.
    const double unit = 1 / length(centre(size));
    std::vector<Layer> layers;
    layers.push_back(
        background(size, {{0.31, -0.17}, 0.3 * unit, 0.35 * unit}, layer_seed(seed, 0)));
    layers.push_back(
        disc(size, 0.55, {0.33, 0.45}, {{-0.42, 0.23}, 0, -1.2 * unit}, layer_seed(seed, 1)));
    layers.push_back(
        disc(size, 0.35, {0.68, 0.6}, {{0.12, 0.58}, -1.5 * unit, 0}, layer_seed(seed, 2)));
    return {size, std::move(layers)};
}

Scene foreground(Size size, double speed, uint32_t seed) {
    Random random(seed);
    const auto any = [&](double scale) { return scale * speed * random.uniform(-1, 1); };
    const double unit = 1 / length(centre(size));
    const Motion camera{{any(1), any(1)}, any(unit), any(unit)};
    const Motion own{{any(1), any(1)}, 0, any(unit)};
    const double diameter =
        std::sqrt(4 * static_cast<double>(size.area()) / (3 * std::numbers::pi));
    std::vector<Layer> layers;
    layers.push_back(background(size, camera, layer_seed(seed, 0)));
    layers.push_back(disc(size, diameter / std::min(size.width, size.height),
                          {random.uniform(0.35, 0.65), 0.5}, own, layer_seed(seed, 1)));
    return {size, std::move(layers)};
}

Scene fast_motion(Size size, double speed, uint32_t seed) {
    std::vector<Layer> layers;
    layers.push_back(background(size, {speed * Point{0.96, 0.28}, 0, 0.004}, layer_seed(seed, 0)));
    layers.push_back(
        disc(size, 0.5, {0.6, 0.45}, {speed * Point{-0.9, 0.2}, 0, 0.03}, layer_seed(seed, 1)));
    layers.push_back(
        disc(size, 0.25, {0.3, 0.65}, {speed * Point{0.7, -0.6}, 0.02, 0}, layer_seed(seed, 2)));
    // Instants two pixels apart merge into a smooth streak.
    constexpr double kOpenFrames = 0.25;
    const int samples = std::clamp(static_cast<int>(std::abs(speed) * kOpenFrames / 2), 1, 32);
    return {size, std::move(layers), {kOpenFrames, samples}};
}

} // namespace bw::media
