// Composites a scene's layers, and follows each pixel's layer to another frame.
#include "media/scene.hpp"

#include "media/noise.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

namespace bw::media {

Scene::Scene(Size size, std::vector<Layer> layers, Shutter shutter)
    : size_(size), layers_(std::move(layers)), shutter_(shutter) {}

Scene::Pose Scene::pose(double frame) const {
    Pose pose;
    for (const Layer &layer : layers_)
        pose.push_back(layer.placement(frame).inverse());
    return pose;
}

size_t Scene::layer_at(const Pose &pose, Point p) const {
    size_t i = layers_.size() - 1;
    while (i > 0 && alpha(layers_[i].texture.sample(pose[i](p))) < 0.5F)
        --i;
    return i;
}

Picture Scene::render(double frame) const {
    Picture picture(size_);
    for (int sample = 0; sample < shutter_.samples; ++sample) {
        const Pose now = pose(frame + shutter_.frames * ((sample + 0.5) / shutter_.samples - 0.5));
        const double weight = 1.0 / shutter_.samples;
        tbb::parallel_for(0, size_.height, [&](int y) {
            std::vector<Colour> row(static_cast<size_t>(size_.width));
            for (size_t i = layers_.size(); i-- > 0;)
                layers_[i].texture.paint_behind(row, now[i]({0.5, y + 0.5}), now[i].x_axis);
            for (int x = 0; x < size_.width; ++x)
                picture.at(x, y) += faded(row[static_cast<size_t>(x)], weight);
        });
    }
    return picture;
}

Flow Scene::flow(double from_frame, double to_frame) const {
    const Pose from = pose(from_frame);
    const Pose to = pose(to_frame);
    std::vector<Affine> moves(layers_.size());
    for (size_t i = 0; i < layers_.size(); ++i)
        moves[i] = layers_[i].placement(to_frame) * from[i];

    Flow flow{size_, std::vector<Point>(size_.area()), std::vector<uint8_t>(size_.area())};
    tbb::parallel_for(0, size_.height, [&](int y) {
        for (int x = 0; x < size_.width; ++x) {
            const Point start{x + 0.5, y + 0.5};
            const size_t layer = layer_at(from, start);
            const Point end = moves[layer](start);
            const bool inside =
                end.x >= 0 && end.y >= 0 && end.x < size_.width && end.y < size_.height;
            flow.vectors[size_.index(x, y)] = end - start;
            flow.visible[size_.index(x, y)] = inside && layer_at(to, end) <= layer ? 1 : 0;
        }
    });
    return flow;
}

Scene Scene::shaken(double pixels, uint32_t seed) const {
    constexpr double kFramesPerSway = 3.7;
    const Point middle = centre(size_);
    const double zoom = 1 + 2 * pixels / std::min(middle.x, middle.y);
    const auto hand = [=](double frame) {
        const auto sway = [&](uint32_t axis) {
            return pixels * noise({frame / kFramesPerSway, 0.5}, 3 * seed + axis);
        };
        const double roll = 0.5 * sway(2) / length(middle); // Moves a corner half as far.
        return Affine::place(middle, middle + Point{sway(0), sway(1)}, zoom, roll);
    };
    Scene scene = *this;
    for (Layer &layer : scene.layers_)
        layer.placement = [hand, steady = layer.placement](double frame) {
            return hand(frame) * steady(frame);
        };
    return scene;
}

double corner_error(const Flow &flow, std::span<const double, 6> camera) {
    double worst = 0;
    for (const int y : {0, flow.size.height - 1}) {
        for (const int x : {0, flow.size.width - 1}) {
            const Point vector{camera[0] * x + camera[1] * y + camera[2],
                               camera[3] * x + camera[4] * y + camera[5]};
            worst = std::max(worst, length(vector - flow.at(x, y)));
        }
    }
    return worst;
}

} // namespace bw::media
