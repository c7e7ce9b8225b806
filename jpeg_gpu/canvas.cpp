#include "jpeg_gpu/canvas.hpp"

#include "base/fail.hpp"
#include "runtime/host.hpp"
#include "runtime/transfer.hpp"

#include <blockwarp/jpeg.h>

#include <algorithm>
#include <utility>

namespace bw::jpeg {
namespace {

// Whether the file's x axis runs backwards in the image; likewise y, below.
bool reverses_x(int orientation) {
    return orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
}

bool reverses_y(int orientation) {
    return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

Component to_file_axes(Component channel, int orientation) {
    if (transposes(orientation)) {
        std::swap(channel.width, channel.height);
        channel.step_bytes =
            static_cast<int>(std::exchange(channel.stride_bytes, channel.step_bytes));
    }
    if (reverses_x(orientation)) {
        channel.data = component_at(channel, channel.width - 1, 0);
        channel.step_bytes = -channel.step_bytes;
    }
    if (reverses_y(orientation)) {
        channel.data = component_at(channel, 0, channel.height - 1);
        channel.stride_bytes = -channel.stride_bytes;
    }
    return channel;
}

bool has_subsampling(const Frame &frame, int log2_x, int log2_y) {
    const auto is_subsampled = [&](int index, int by_x, int by_y) {
        return frame.components[index].blocks_x << by_x == frame.max_blocks_x &&
               frame.components[index].blocks_y << by_y == frame.max_blocks_y;
    };
    return frame.colour == kYcbcr && is_subsampled(0, 0, 0) && is_subsampled(1, log2_x, log2_y) &&
           is_subsampled(2, log2_x, log2_y);
}

} // namespace

std::optional<bw_format> native_format(const Frame &frame) {
    if (frame.colour == kGray)
        return BW_FORMAT_GRAY;
    struct Planar {
        bw_format format;
        int log2_x, log2_y;
    };
    for (const auto [format, log2_x, log2_y] : {Planar{BW_FORMAT_YUV420, 1, 1},
                                                {BW_FORMAT_YUV422, 1, 0},
                                                {BW_FORMAT_YUV444, 0, 0},
                                                {BW_FORMAT_YUV440, 0, 1},
                                                {BW_FORMAT_YUV411, 2, 0},
                                                {BW_FORMAT_YUV410, 2, 2}})
        if (has_subsampling(frame, log2_x, log2_y))
            return format;
    return std::nullopt;
}

Canvas::Canvas(const Image &image, const Frame &frame, int orientation)
    : image_(image), orientation_(orientation) {
    if (image.depth() != 8)
        fail(BW_ERROR_ARGUMENT, "image bit_depth={}: JPEG is decoded to 8 bits", image.depth());
    if (row_length() != frame.width || row_count() != frame.height) {
        const bool turned = transposes(orientation);
        fail(BW_ERROR_ARGUMENT, "the image is {}x{}, but the picture is {}x{}{}", image.width(),
             image.height(), turned ? frame.height : frame.width,
             turned ? frame.width : frame.height, turned ? " when upright" : "");
    }
    if (const std::ptrdiff_t stride = image.view().strides[0];
        transposes(orientation) && !std::in_range<int>(stride))
        fail(BW_ERROR_LIMIT, "image strides[0]={}: a picture that is turned takes 2 GiB", stride);
    if (output() != kOutputPlanes)
        return;
    const Component chroma = image.component(1);
    if (!has_subsampling(frame, chroma.log2_step_x, chroma.log2_step_y))
        fail(BW_ERROR_ARGUMENT, "a YUV image takes only a YCbCr file of the same subsampling; "
                                "decode this one to RGB or gray");
    if (orientation != 1)
        fail(BW_ERROR_ARGUMENT,
             "a YUV image cannot take EXIF orientation {}; decode to RGB or gray, or set orient=0",
             orientation);
}

Output Canvas::output() const {
    if (image_.is_rgb())
        return kOutputRgb;
    return image_.component_count() == 1 ? kOutputGray : kOutputPlanes;
}

int Canvas::row_count() const {
    return transposes(orientation_) ? image_.width() : image_.height();
}

int Canvas::row_length() const {
    return transposes(orientation_) ? image_.height() : image_.width();
}

Target Canvas::target() const {
    const auto channel = [&](int index) {
        Component own = to_file_axes(image_.component(index), orientation_);
        const int rows_above = first_row_ >> own.log2_step_y;
        own.data -= rows_above * own.stride_bytes;
        own.height += rows_above;
        return own;
    };
    Target target{.output = output()};
    for (int index = 0; index < image_.component_count(); ++index)
        target.channels[index] = channel(index);
    if (image_.has_packed_alpha())
        target.alpha = channel(Image::kAlpha);
    return target;
}

Canvas Canvas::rows(int first, int last) const {
    const int skipped = first - first_row_;
    const int count = std::min(last - first, row_count() - skipped);
    const int offset = reverses_y(orientation_) ? row_count() - skipped - count : skipped;
    bw_image view = image_.view();
    (transposes(orientation_) ? view.width : view.height) = count;
    for (int plane = 0; plane < image_.plane_count(); ++plane) {
        const Component own = image_.component(plane);
        view.planes[plane] =
            static_cast<uint8_t *>(view.planes[plane]) +
            (transposes(orientation_) ? int64_t{offset} * own.step_bytes
                                      : (offset >> own.log2_step_y) * own.stride_bytes);
    }
    Canvas part = *this;
    part.image_ = Image(view, BW_JPEG_MAX_SIDE);
    part.first_row_ = first;
    return part;
}

Canvas Canvas::unoriented() const {
    bw_image view = image_.view();
    view.width = row_length();
    view.height = row_count();
    view.planes[Image::kAlpha] = nullptr;
    std::ranges::fill(view.strides, PTRDIFF_MAX);
    Canvas plain = *this;
    plain.image_ = Image(view, BW_JPEG_MAX_SIDE);
    plain.orientation_ = 1;
    return plain;
}

Canvas Canvas::packed_at(void *data, bw_memory memory) const {
    Canvas packed = *this;
    auto *next = static_cast<uint8_t *>(data);
    for (int plane = 0; plane < image_.plane_count(); ++plane) {
        const auto row_bytes = static_cast<std::ptrdiff_t>(image_.row_bytes(plane));
        packed.image_.move_plane(plane, next, row_bytes, memory);
        next += row_bytes * image_.rows(plane);
    }
    return packed;
}

std::size_t Canvas::packed_bytes() const {
    std::size_t bytes = 0;
    for (int plane = 0; plane < image_.plane_count(); ++plane)
        bytes += image_.row_bytes(plane) * image_.rows(plane);
    return bytes;
}

void Canvas::copy_from(const Canvas &from, Queue &queue) const {
    for (int plane = 0; plane < image_.plane_count(); ++plane)
        queue.copy(plane_copy(image_, from.image_, plane));
}

void Canvas::copy_from(const Canvas &from) const {
    for (int plane = 0; plane < image_.plane_count(); ++plane)
        copy_on_host(plane_copy(image_, from.image_, plane));
}

} // namespace bw::jpeg
