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

std::string shape_of(const Image::Array &array) {
    std::string shape;
    for (std::size_t i = 0; i < array.ndim(); ++i)
        shape.append(i ? ", " : "").append(std::to_string(array.shape(i)));
    return shape;
}

Axis axis_of(const Image::Array &array, std::size_t index) {
    return {array.shape_ptr()[index], array.stride(index)};
}

Axes axes_of_batch(const Image::Array &array) {
    const auto axis = [&](std::size_t i) { return axis_of(array, i); };
    if (axis(1).could_be_channels())
        return {axis(2), axis(3), axis(1)};
    if (axis(3).could_be_channels())
        return {axis(1), axis(2), axis(3)};
    throw std::invalid_argument("a batch of shape (" + shape_of(array) +
                                "): must be (N, C, H, W) or (N, H, W, C), C being 1, 3 or 4");
}

Axes axes_of(const Image::Array &array) {
    const auto axis = [&](std::size_t i) { return axis_of(array, i); };
    if (array.ndim() == 2)
        return {axis(0), axis(1), {}};
    if (array.ndim() == 3 && axis(2).could_be_channels())
        return {axis(0), axis(1), axis(2)};
    if (array.ndim() == 3 && axis(0).could_be_channels())
        return {axis(1), axis(2), axis(0)};
    throw std::invalid_argument("a picture of shape (" + shape_of(array) +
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

bw_image view_of(const Image::Array &array, const Axes &axes, int bit_depth,
                 std::uintptr_t cuda_stream) {
    const auto sample_bytes = static_cast<int>(array.itemsize());
    const auto [rows, columns, channels] = axes;
    const bool packed = channels.length > 1 && channels.stride == 1 &&
                        columns.steps_by(channels.length) && rows.length * columns.length > 1;
    const std::int64_t row_samples = columns.length * (packed ? channels.length : 1);
    const std::int64_t row_stride = rows.length > 1 ? rows.stride : row_samples;
    if (array.size() > 0 &&
        ((!packed && !columns.steps_by(1)) || std::abs(row_stride) < row_samples))
        throw StrideError("the samples of a picture's row must lie side by side: make the array "
                          "contiguous");

    const bw_format packed_format = channels.length == 3 ? BW_FORMAT_RGB : BW_FORMAT_RGBA;
    const bw_format planar_format = channels.length == 1 ? BW_FORMAT_GRAY : BW_FORMAT_RGB_PLANAR;
    bw_image view{.size = sizeof view,
                  .width = side(columns),
                  .height = side(rows),
                  .format = packed ? packed_format : planar_format,
                  .memory = memory_of(array),
                  .bit_depth = bit_depth != 0 ? bit_depth : 8 * sample_bytes,
                  .cuda_stream = reinterpret_cast<void *>(cuda_stream),
                  .full_range = 1};
    auto *const first = static_cast<std::uint8_t *>(const_cast<void *>(array.data()));
    for (int plane = 0; plane < (packed ? 1 : channels.length); ++plane) {
        view.planes[plane] = first + plane * channels.stride * sample_bytes;
        view.strides[plane] = row_stride * sample_bytes;
    }
    return view;
}

} // namespace

Image::Image(Array array, int bit_depth, std::uintptr_t cuda_stream) : array_(std::move(array)) {
    if (array_.dtype() != nb::dtype<std::uint8_t>() && array_.dtype() != nb::dtype<std::uint16_t>())
        throw nb::type_error("a picture's type must be uint8 or uint16");
    const auto sample_bytes = static_cast<int>(array_.itemsize());
    if (bit_depth != 0 && (sample_bytes == 1 ? bit_depth != 8 : bit_depth < 9 || bit_depth > 16))
        throw ArgumentError("bit_depth=" + std::to_string(bit_depth) +
                            ": must be 8 for uint8, and 9 to 16 for uint16");

    view_ = view_of(array_, axes_of(array_), bit_depth, cuda_stream);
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

Images::Images(Image::Array array, std::uintptr_t cuda_stream) : array_(std::move(array)) {
    if (array_.dtype() != nb::dtype<std::uint8_t>() &&
        array_.dtype() != nb::dtype<std::uint16_t>() && array_.dtype() != nb::dtype<float>())
        throw nb::type_error("a picture's type must be uint8, uint16 or floats");
    first_ = view_of(array_, array_.ndim() == 4 ? axes_of_batch(array_) : axes_of(array_), 0,
                     cuda_stream);
}

std::vector<bw_image> Images::views() const {
    const Axis batch = array_.ndim() == 4 ? axis_of(array_, 0) : Axis();
    std::vector<bw_image> views(batch.length, first_);
    for (std::int64_t offset = 0; bw_image &view : views) {
        for (void *&plane : view.planes)
            plane = plane ? static_cast<std::uint8_t *>(plane) + offset : nullptr;
        offset += batch.stride * static_cast<std::int64_t>(array_.itemsize());
    }
    return views;
}

} // namespace bw::python
