// Exposure, noise and the conversion to 8 bits.
#include "media/picture.hpp"

#include "media/noise.hpp"

#include <algorithm>

namespace bw::media {
namespace {

constexpr float kRedShare = 0.2126F;
constexpr float kBlueShare = 0.0722F;

float luma(Colour c) {
    return kRedShare * c[0] + (1 - kRedShare - kBlueShare) * c[1] + kBlueShare * c[2];
}

uint8_t quantize(float value, int low, int high) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): negative values are clamped away.
    return static_cast<uint8_t>(std::clamp(static_cast<int>(value + 0.5F), low, high));
}

Plane luma_plane(Size size, const std::vector<Colour> &pixels, int black, int white) {
    Plane plane{size, std::vector<uint8_t>(size.area())};
    std::ranges::transform(pixels, plane.samples.begin(), [=](Colour c) {
        return quantize(static_cast<float>(black) + static_cast<float>(white - black) * luma(c),
                        black, white);
    });
    return plane;
}

} // namespace

Picture &Picture::gain(double factor) {
    for (Colour &pixel : pixels_)
        pixel = shaded(pixel, factor);
    return *this;
}

Picture &Picture::flash(double strength) {
    const Point middle = centre(size_);
    for (int y = 0; y < size_.height; ++y) {
        for (int x = 0; x < size_.width; ++x) {
            const Point offset = Point{x + 0.5, y + 0.5} - middle;
            const double falloff = 1 + 2 * dot(offset, offset) / dot(middle, middle);
            at(x, y) = mix(at(x, y), rgb(0xffffff), strength / falloff);
        }
    }
    return *this;
}

Picture &Picture::add_noise(double sigma, uint32_t seed) {
    Random random(seed);
    for (Colour &pixel : pixels_)
        pixel += faded(Colour{1, 1, 1, 0}, random.normal() * sigma / 255);
    return *this;
}

Plane Picture::gray() const {
    return luma_plane(size_, pixels_, 0, 255);
}

Yuv420 Picture::yuv420() const {
    const Size half{(size_.width + 1) / 2, (size_.height + 1) / 2};
    const Plane blank{half, std::vector<uint8_t>(half.area())};
    Yuv420 planes{luma_plane(size_, pixels_, 16, 235), blank, blank};
    const auto pixel = [&](int x, int y) {
        return pixels_[size_.index(std::min(x, size_.width - 1), std::min(y, size_.height - 1))];
    };
    const auto chroma = [](float difference, float share) {
        return quantize(128 + 112 / (1 - share) * difference, 16, 240);
    };
    for (int y = 0; y < size_.height; y += 2) {
        for (int x = 0; x < size_.width; x += 2) {
            const Colour mean =
                (pixel(x, y) + pixel(x + 1, y) + pixel(x, y + 1) + pixel(x + 1, y + 1)) / 4;
            planes.u.samples[half.index(x / 2, y / 2)] = chroma(mean[2] - luma(mean), kBlueShare);
            planes.v.samples[half.index(x / 2, y / 2)] = chroma(mean[0] - luma(mean), kRedShare);
        }
    }
    return planes;
}

std::vector<uint8_t> Picture::rgb24() const {
    std::vector<uint8_t> samples;
    samples.reserve(3 * pixels_.size());
    for (const Colour pixel : pixels_)
        for (int channel = 0; channel < 3; ++channel)
            samples.push_back(quantize(255 * pixel[channel], 0, 255));
    return samples;
}

} // namespace bw::media
