// Reads display matrices.
#include "cli/video/orientation.hpp"

extern "C" {
#include <libavutil/display.h>
}

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace bw::video {

// The matrix shows the stored point (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y).
Orientation::Orientation(std::span<const std::uint8_t> display_matrix) {
    std::array<std::int32_t, 9> m{};
    if (display_matrix.size() < sizeof m)
        return;
    std::memcpy(m.data(), display_matrix.data(), sizeof m);
    const double anticlockwise = av_display_rotation_get(m.data());
    if (std::isnan(anticlockwise))
        return;
    // ffmpeg ignores a rotation of one degree.
    if (const int degrees = static_cast<int>(360 - std::lround(anticlockwise)) % 360;
        degrees > 1 && degrees % 90 != 0) {
        tilt_degrees_ = degrees;
        return;
    }
    transposed_ = std::llabs(m[1]) > std::llabs(m[0]);
    flip_x_ = m[transposed_ ? 3 : 0] < 0;
    flip_y_ = m[transposed_ ? 1 : 4] < 0;
}

Orientation Orientation::inverse() const {
    Orientation inverse = *this;
    if (transposed_)
        std::swap(inverse.flip_x_, inverse.flip_y_);
    return inverse;
}

std::string Orientation::filters() const {
    if (tilted())
        return fmt::format("rotate={}*PI/180", tilt_degrees_);
    static constexpr std::array kFilters = {"null",
                                            "hflip",
                                            "vflip",
                                            "hflip,vflip",
                                            "transpose=cclock_flip",
                                            "transpose=clock",
                                            "transpose=cclock",
                                            "transpose=clock_flip"};
    return kFilters[(transposed_ ? 4 : 0) + (flip_y_ ? 2 : 0) + (flip_x_ ? 1 : 0)];
}

} // namespace bw::video
