// Reads an array's shape and strides, or a decoded frame's planes, as a bw_image.
#pragma once

#include <blockwarp/image.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bw::python {

// The array is a picture, but no bw_format describes its strides. A copy would work.
struct StrideError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

// Becomes blockwarp.ArgumentError.
struct ArgumentError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

// Whether an array's channels are side by side in one plane.
inline bool is_packed(const bw_image &view) {
    return view.format == BW_FORMAT_RGB || view.format == BW_FORMAT_RGBA;
}

// Keeps its array or its frame alive.
class Image {
public:
    using Array = nanobind::ndarray<nanobind::ro>;
    // Each plane's address and stride.
    using Planes = std::vector<std::pair<std::uintptr_t, std::ptrdiff_t>>;

    // A `bit_depth` of 0 is that of the array's type.
    Image(Array array, int bit_depth, std::uintptr_t cuda_stream);
    // `format` is a bw_format, and `frame` owns the planes, which are on the host.
    Image(nanobind::object frame, int format, int width, int height, int bit_depth, bool full_range,
          const Planes &planes);

    // `alpha` is a bw_alpha. An interlaced picture is taken to have its top field first.
    void set_meaning(int alpha, bool interlaced);

    [[nodiscard]] const bw_image &view() const { return view_; }
    // The index of the CUDA device that it is on, or -1 on the host.
    [[nodiscard]] int gpu() const {
        return view_.memory == BW_MEMORY_CUDA ? array_.device_id() : -1;
    }
    [[nodiscard]] bool packed() const { return is_packed(view_); }

private:
    Array array_;
    nanobind::object frame_;
    bw_image view_;
};

// One picture, or a batch of them along a first axis, for dense flow. Samples may be floats.
class Images {
public:
    Images(Image::Array array, std::uintptr_t cuda_stream);

    [[nodiscard]] std::vector<bw_image> views() const;
    [[nodiscard]] int gpu() const {
        return first_.memory == BW_MEMORY_CUDA ? array_.device_id() : -1;
    }
    [[nodiscard]] bool packed() const { return is_packed(first_); }
    [[nodiscard]] int width() const { return first_.width; }
    [[nodiscard]] int height() const { return first_.height; }

private:
    Image::Array array_;
    bw_image first_;
};

} // namespace bw::python
