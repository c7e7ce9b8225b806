// How a stored picture is turned and mirrored for display.
#pragma once

#include "cli/video/av.hpp"

#include <string>

namespace bw::video {

// A display matrix as ffmpeg reads it: quarter turns with their mirroring, or any other angle
// alone.
class Orientation {
public:
    Orientation() = default;
    // From FFmpeg's side data; anything shorter than a matrix means upright.
    explicit Orientation(std::span<const std::uint8_t> display_matrix);

    [[nodiscard]] bool transposed() const { return transposed_; }
    // By an angle that cuts off the picture's corners, and so has no inverse.
    [[nodiscard]] bool tilted() const { return tilt_degrees_ != 0; }
    [[nodiscard]] Orientation inverse() const;
    // The filters that apply it.
    [[nodiscard]] std::string filters() const;

private:
    // In this order.
    bool transposed_ = false;
    bool flip_x_ = false;
    bool flip_y_ = false;
    int tilt_degrees_ = 0; // Clockwise.
};

} // namespace bw::video
