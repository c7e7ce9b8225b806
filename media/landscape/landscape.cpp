// Stages the sample scene: which cutout stands where, and how the camera and the balloons move.
// Every path is a slow swing, so the scene holds together at any time.
#include "media/landscape/cutout.hpp"
#include "media/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace bw::media {
namespace {

constexpr double kAspect = 16.0 / 9;
constexpr double kCameraTravel = 0.6;
// Larger pictures magnify the textures, which bounds their memory.
constexpr double kMaxResolution = 2160;
// The frame at which everything stands where the layout below puts it.
constexpr double kKeyFrame = 60;

// From -1 to 1 and back in `seconds`; rising through 0 at the key frame.
double swing(double frame, double seconds) {
    return std::sin(2 * std::numbers::pi * (frame - kKeyFrame) / (30 * seconds));
}

struct Flight {
    Point place;
    double radius;
    Point travel; // The furthest it gets from `place`, which also sets its speed.
    Livery livery;
};

constexpr Livery kRainbow{
    {0xd8342c, 0xf47c20, 0xffcc30, 0x48a858, 0x2878c0, 0x6848a0}, 7.2, 0, 0.6, 0};
constexpr Livery kStripes{
    {0xe03830, 0xfff2dc, 0xe03830, 0xfff2dc, 0xe03830, 0xfff2dc}, 0, 1, 0, 0.08};
constexpr Livery kSpiral{
    {0x128c98, 0xfff0d0, 0xf8b030, 0x1c4478, 0xfff0d0, 0xf06840}, 11, 1, 0, 0.12};
constexpr Livery kBands{{0xffc428, 0xffc428, 0x8038a0, 0xffc428, 0xe85078, 0x8038a0}, 7, 0, 0, 0.3};

class Stage {
public:
    // The 16:9 stage covers the picture, and is cropped to any other shape.
    explicit Stage(Size size)
        : size_(size),
          unit_(std::max<double>(size.height, size.width / kAspect)),
          resolution_(std::clamp(unit_, 32.0, kMaxResolution)) {}

    // `nearness` is the parallax: 0 at infinity and 1 in the foreground.
    void add_scenery(Cutout (*paint)(double, double), double nearness) {
        const double half_width = kAspect / 2 + nearness * kCameraTravel + 0.1;
        add(paint(half_width, resolution_), nearness, [](double) { return Affine{}; });
    }

    void add_balloon(const Flight &flight, double nearness) {
        add(paint_balloon(flight.livery, resolution_ * flight.radius), nearness, [=](double frame) {
            const Point offset{flight.travel.x * swing(frame, 26),
                               flight.travel.y * swing(frame, 17)};
            const double sway = 0.03 * swing(frame + 200 * flight.place.x, 5);
            return Affine::place({}, flight.place + offset, flight.radius, sway);
        });
    }

    Scene scene() && { return {size_, std::move(layers_)}; }

private:
    // `path` gives the cutout's own movement on the stage at a frame.
    template <class Path>
    void add(Cutout cutout, double nearness, Path path) {
        auto placement = [=, to_stage = cutout.to_stage, middle = centre(size_),
                          unit = unit_](double frame) {
            const Point camera{kCameraTravel * swing(frame, 20), 0.5 - 0.04 * swing(frame, 13)};
            const Point looks_at{nearness * camera.x, std::lerp(0.5, camera.y, nearness)};
            const double zoom = 1 + 0.04 * nearness * swing(frame, 15);
            return Affine::place(looks_at, middle, unit * zoom) * path(frame) * to_stage;
        };
        layers_.push_back({std::move(cutout.texture), std::move(placement)});
    }

    Size size_;
    double unit_; // Pixels to a unit of the stage.
    double resolution_;
    std::vector<Layer> layers_;
};

} // namespace

Scene landscape(Size size) {
    Stage stage(size);
    stage.add_scenery(paint_sky, 0.1);
    stage.add_scenery(paint_peaks, 0.2);
    stage.add_balloon({{-0.13, 0.2}, 0.034, {0.1, 0.12}, kBands}, 0.25);
    stage.add_scenery(paint_foothills, 0.35);
    stage.add_balloon({{0.47, 0.15}, 0.068, {-0.42, 0.1}, kSpiral}, 0.4);
    stage.add_scenery(paint_fields, 0.6);
    stage.add_balloon({{-0.37, 0.5}, 0.082, {0.5, -0.3}, kStripes}, 0.5);
    stage.add_balloon({{0.17, 0.33}, 0.155, {1.2, -0.12}, kRainbow}, 0.7);
    stage.add_scenery(paint_meadow, 1);
    return std::move(stage).scene();
}

} // namespace bw::media
