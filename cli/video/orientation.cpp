// Reads display matrices.
#include "cli/video/orientation.hpp"

#include <array>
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
