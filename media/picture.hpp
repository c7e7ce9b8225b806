// A rendered frame, what a camera may do to it, and its 8-bit forms.
#pragma once

#include "media/colour.hpp"
#include "media/geometry.hpp"

#include <cstdint>
#include <vector>

namespace bw::media {

// Samples in rows without gaps.
struct Plane {
    Size size;
    std::vector<uint8_t> samples;

    [[nodiscard]] uint8_t at(int x, int y) const { return samples[size.index(x, y)]; }
};

// BT.709 in limited range. A chroma sample is the mean of the pixels that it covers.
struct Yuv420 {
    Plane y, u, v;
};

// The modifiers chain: `scene.render(3).gain(0.9).add_noise(3, seed).gray()`.
class Picture {
public:
    explicit Picture(Size size) : size_(size), pixels_(size.area()) {}

    [[nodiscard]] Size size() const { return size_; }
    Colour &at(int x, int y) { return pixels_[size_.index(x, y)]; }

    // Multiplies the brightness, as a fade to black does.
    Picture &gain(double factor);
    // Lights the picture up, most in the middle, where it goes `strength` of the way to white.
    Picture &flash(double strength);
    // Adds Gaussian noise of `sigma` steps of gray(). Give each frame its own seed.
    Picture &add_noise(double sigma, uint32_t seed);

    // BT.709 luma in full range.
    [[nodiscard]] Plane gray() const;
    [[nodiscard]] Yuv420 yuv420() const;
    // Three bytes a pixel.
    [[nodiscard]] std::vector<uint8_t> rgb24() const;

private:
    Size size_;
    std::vector<Colour> pixels_;
};

} // namespace bw::media
