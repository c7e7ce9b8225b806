#include "image.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>

namespace nb = nanobind;

namespace bw::python {
namespace {

struct Axis {
    std::int64_t length = 1;
    std::int64_t stride = 1; // In samples.

    // The stride of an axis of one element means nothing.
    [[nodiscard]] bool steps_by(std::int64_t samples) const {
        return length <= 1 || stride == samples;
    }
    [[nodiscard]] bool could_be_channels() const {
        return length == 1 || length == 3 || length == 4;
    }
};

struct Axes {
    Axis rows, columns, channels;
};

Axes axes_of(const Image::Array &array) {
    const auto axis = [&](std::size_t i) { return Axis{array.shape_ptr()[i], array.stride(i)}; };
    if (array.ndim() == 2)
        return {axis(0), axis(1), {}};
    if (array.ndim() == 3 && axis(2).could_be_channels())
        return {axis(0), axis(1), axis(2)};
    if (array.ndim() == 3 && axis(0).could_be_channels())
        return {axis(1), axis(2), axis(0)};
    std::string shape;
    for (std::size_t i = 0; i < array.ndim(); ++i)
        shape.append(i ? ", " : "").append(std::to_string(array.shape(i)));
    throw std::invalid_argument("a picture of shape (" + shape +
                                "): must be (H, W), (H, W, C) or (C, H, W), C being 1, 3 or 4");
}

bw_memory memory_of(const Image::Array &array) {
    switch (array.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
        return BW_MEMORY_HOST;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
        return BW_MEMORY_CUDA;
    default:
        throw std::invalid_argument("a picture must be in host or CUDA memory");
    }
}

// The library refuses a side that is too long, and names its limit.
std::int32_t side(const Axis &axis) {
    return static_cast<std::int32_t>(
        std::min<std::int64_t>(axis.length, std::numeric_limits<std::int32_t>::max()));
}

} // namespace

Image::Image(Array array, int bit_depth, std::uintptr_t cuda_stream) : array_(std::move(array)) {
    if (array_.dtype() != nb::dtype<std::uint8_t>() && array_.dtype() != nb::dtype<std::uint16_t>())
        throw nb::type_error("a picture's type must be uint8 or uint16");
    const auto sample_bytes = static_cast<int>(array_.itemsize());
    if (bit_depth != 0 && (sample_bytes == 1 ? bit_depth != 8 : bit_depth < 9 || bit_depth > 16))
        throw ArgumentError("bit_depth=" + std::to_string(bit_depth) +
                            ": must be 8 for uint8, and 9 to 16 for uint16");

    const auto [rows, columns, channels] = axes_of(array_);
    const bool packed = channels.length > 1 && channels.stride == 1 &&
                        columns.steps_by(channels.length) && rows.length * columns.length > 1;
    const std::int64_t row_samples = columns.length * (packed ? channels.length : 1);
    const std::int64_t row_stride = rows.length > 1 ? rows.stride : row_samples;
    if (array_.size() > 0 &&
        ((!packed && !columns.steps_by(1)) || std::abs(row_stride) < row_samples))
        throw StrideError("the samples of a picture's row must lie side by side: make the array "
                          "contiguous");

    const bw_format packed_format = channels.length == 3 ? BW_FORMAT_RGB : BW_FORMAT_RGBA;
    const bw_format planar_format = channels.length == 1 ? BW_FORMAT_GRAY : BW_FORMAT_RGB_PLANAR;
    view_ = {.size = sizeof view_,
             .width = side(columns),
             .height = side(rows),
             .format = packed ? packed_format : planar_format,
             .memory = memory_of(array_),
             .bit_depth = bit_depth != 0 ? bit_depth : 8 * sample_bytes,
             .cuda_stream = reinterpret_cast<void *>(cuda_stream),
             .full_range = 1};
    auto *const first = static_cast<std::uint8_t *>(const_cast<void *>(array_.data()));
    for (int plane = 0; plane < (packed ? 1 : channels.length); ++plane) {
        view_.planes[plane] = first + plane * channels.stride * sample_bytes;
        view_.strides[plane] = row_stride * sample_bytes;
    }
}

Image::Image(nb::object frame, int format, int width, int height, int bit_depth, bool full_range,
             const Planes &planes)
    : frame_(std::move(frame)),
      view_{.size = sizeof view_,
            .width = width,
            .height = height,
            .format = static_cast<bw_format>(format),
            .bit_depth = bit_depth,
            .full_range = full_range} {
    for (std::size_t i = 0; i < std::min(planes.size(), std::size(view_.planes)); ++i) {
        view_.planes[i] = reinterpret_cast<void *>(planes[i].first);
        view_.strides[i] = planes[i].second;
    }
}

void Image::set_meaning(int alpha, bool interlaced) {
    view_.alpha = static_cast<bw_alpha>(alpha);
    view_.field_order = interlaced ? BW_FIELD_ORDER_TOP_FIRST : BW_FIELD_ORDER_PROGRESSIVE;
}

} // namespace bw::python
