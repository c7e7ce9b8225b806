// Reads an array's shape and strides as a bw_image.
#pragma once

#include <blockwarp/image.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <stdexcept>

namespace bw::python {

// The array is a picture, but its samples lie as no bw_format has them. A copy would do.
struct StrideError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

// Becomes blockwarp.ArgumentError.
struct ArgumentError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

// Keeps its array alive.
class Image {
public:
    using Array = nanobind::ndarray<nanobind::ro>;

    // A `bit_depth` of 0 is that of the array's type.
    Image(Array array, int bit_depth, std::uintptr_t cuda_stream);

    [[nodiscard]] const bw_image &view() const { return view_; }
    // The index of the CUDA device that it is on, or -1 on the host.
    [[nodiscard]] int gpu() const {
        return view_.memory == BW_MEMORY_CUDA ? array_.device_id() : -1;
    }

private:
    Array array_;
    bw_image view_;
};

} // namespace bw::python
