// How a stored picture is turned and mirrored for display.
#pragma once

#include "cli/video/av.hpp"

#include <string>

namespace bw::video {

// The nearest quarter turn of a display matrix, with its mirroring.
class Orientation {
public:
    Orientation() = default;
    // From FFmpeg's side data; anything shorter than a matrix means upright.
    explicit Orientation(std::span<const std::uint8_t> display_matrix);

    [[nodiscard]] bool transposed() const { return transposed_; }
    [[nodiscard]] Orientation inverse() const;
    // The filters that apply it.
    [[nodiscard]] std::string filters() const;

private:
    // In this order.
    bool transposed_ = false;
    bool flip_x_ = false;
    bool flip_y_ = false;
};

} // namespace bw::video
