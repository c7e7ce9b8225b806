#include "jpeg_gpu/tuner/generate.hpp"

#include "base/portable.h"

#include <cmath>
#include <random>

namespace bw::jpeg {
namespace {

constexpr int kTextureSide = 509; // A prime, so that no block of a picture comes again soon.

// White noise, low-pass filtered until its spectrum falls off like a photograph's.
std::vector<float> make_texture() {
    std::minstd_rand random;
    std::vector<float> texture(kTextureSide * kTextureSide);
    for (float &value : texture)
        value = static_cast<float>(random() % 2001) / 1000 - 1;
    for (const std::size_t step : {1, kTextureSide})
        for (std::size_t at = step; at < texture.size(); ++at)
            texture[at] = 0.55F * texture[at] + 0.62F * texture[at - step];
    return texture;
}

} // namespace

std::vector<uint8_t> generate_pixels(int width, int height, int pixel_bytes, double detail,
                                     uint32_t seed) {
    static const std::vector<float> texture = make_texture();
    std::minstd_rand random(seed + 1);
    const auto wave = [&](int length, double period) {
        const double phase = random() % 628 / 100.0;
        std::vector<float> values(length);
        for (int at = 0; at < length; ++at)
            values[at] = static_cast<float>(std::sin(phase + at / period));
        return values;
    };
    const std::vector<float> strength_x = wave(width, 23), strength_y = wave(height, 31);
    const auto amplitude = static_cast<float>(40 * detail);

    std::vector<uint8_t> pixels(std::size_t{1} * width * height * pixel_bytes);
    for (int channel = 0; channel < pixel_bytes; ++channel) {
        const std::vector<float> across = wave(width, 19 + 7 * channel);
        const std::vector<float> down = wave(height, 37 - 5 * channel);
        for (int y = 0; y < height; ++y) {
            const float *shared = &texture[(y + seed) % kTextureSide * kTextureSide];
            const float *own = &texture[(y + 97 * (channel + 1)) % kTextureSide * kTextureSide];
            uint8_t *row = &pixels[std::size_t{1} * y * width * pixel_bytes + channel];
            for (int x = 0, u = 0; x < width; ++x, u = u + 1 < kTextureSide ? u + 1 : 0) {
                const float place = strength_x[x] + strength_y[y];
                const float value = (place > 1 ? 150.0F : 120.0F) + 30 * (across[x] + down[y]) +
                                    amplitude * (1 + place / 2) * (shared[u] + own[u] / 4);
                row[x * pixel_bytes] = static_cast<uint8_t>(clamp_int(int(value), 0, 255));
            }
        }
    }
    return pixels;
}

} // namespace bw::jpeg
