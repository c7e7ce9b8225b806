// Textured layers in motion: their pictures, and the true flow between any two of them.
#pragma once

#include "media/geometry.hpp"
#include "media/picture.hpp"
#include "media/texture.hpp"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace bw::media {

struct Layer {
    Texture texture;
    // Takes the texture's coordinates to the picture's, at a time counted in frames.
    std::function<Affine(double frame)> placement;
};

// Motion blur: a picture is the mean of `samples` instants, spread over `frames` around its time.
struct Shutter {
    double frames = 0;
    int samples = 1;
};

// Pixel (x, y) of one frame appears at (x, y) + at(x, y) in the other.
struct Flow {
    Size size;
    std::vector<Point> vectors;
    // 0 where that place is outside the picture or behind a nearer layer, else 1.
    std::vector<uint8_t> visible;

    [[nodiscard]] Point at(int x, int y) const { return vectors[size.index(x, y)]; }
    [[nodiscard]] bool is_visible(int x, int y) const { return visible[size.index(x, y)] != 0; }
};

// How far a to f, as in bw_field's `camera`, are from the flow at the worst of its four corners.
double corner_error(const Flow &flow, std::span<const double, 6> camera);

class Scene {
public:
    // The layers go from back to front, and the first must fill the picture.
    Scene(Size size, std::vector<Layer> layers, Shutter shutter = {});

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] Picture render(double frame) const;
    // A pixel moves with the nearest layer that covers at least half of it.
    [[nodiscard]] Flow flow(double from_frame, double to_frame) const;
    // As a hand-held camera sees it, which strays by up to about `pixels`. The view is narrower, so
    // that the first layer still fills it.
    [[nodiscard]] Scene shaken(double pixels, uint32_t seed = 1) const;

private:
    // For each layer, the map from the picture to its texture.
    using Pose = std::vector<Affine>;

    [[nodiscard]] Pose pose(double frame) const;
    [[nodiscard]] size_t layer_at(const Pose &pose, Point p) const;

    Size size_;
    std::vector<Layer> layers_;
    Shutter shutter_;
};

} // namespace bw::media
