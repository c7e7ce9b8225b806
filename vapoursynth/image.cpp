#include "vapoursynth/image.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

namespace bw::vs {
namespace {

bw_format layout_of(const VSVideoFormat &format) {
    struct Layout {
        int log2_step_x, log2_step_y;
        bw_format format;
    };
    constexpr std::array<Layout, 6> kYuv{{{0, 0, BW_FORMAT_YUV444},
                                          {1, 0, BW_FORMAT_YUV422},
                                          {1, 1, BW_FORMAT_YUV420},
                                          {0, 1, BW_FORMAT_YUV440},
                                          {2, 0, BW_FORMAT_YUV411},
                                          {2, 2, BW_FORMAT_YUV410}}};
    if (format.colorFamily != cfYUV)
        return format.colorFamily == cfRGB ? BW_FORMAT_RGB_PLANAR : BW_FORMAT_GRAY;
    for (const Layout &layout : kYuv)
        if (layout.log2_step_x == format.subSamplingW && layout.log2_step_y == format.subSamplingH)
            return layout.format;
    throw std::runtime_error(
        fmt::format("the clip has a chroma sample for every {}x{} pixels; convert it to 4:4:4, "
                    "4:2:2, 4:2:0, 4:4:0, 4:1:1 or 4:1:0",
                    1 << format.subSamplingW, 1 << format.subSamplingH));
}

// `_Range` has replaced `_ColorRange`, and numbers the ranges the other way round. Untagged gray is
// full, as in FFmpeg.
bool has_full_range(const Frame &frame) {
    if (const auto range = frame.integer("_Range"))
        return range == 1;
    if (const auto range = frame.integer("_ColorRange"))
        return range == 0;
    return frame.format().colorFamily != cfYUV;
}

bw_field_order field_order_of(const Frame &frame) {
    switch (frame.integer("_FieldBased").value_or(0)) {
    case 1:
        return BW_FIELD_ORDER_BOTTOM_FIRST;
    case 2:
        return BW_FIELD_ORDER_TOP_FIRST;
    default:
        return BW_FIELD_ORDER_PROGRESSIVE;
    }
}

bw_chroma_siting siting_of(const Frame &frame) {
    const int64_t location = frame.integer("_ChromaLocation").value_or(0); // Numbered as ours.
    return location > 0 && location <= BW_CHROMA_BOTTOM ? static_cast<bw_chroma_siting>(location)
                                                        : BW_CHROMA_LEFT;
}

void add_alpha(bw_image &image, const Frame &alpha) {
    const VSVideoFormat &format = alpha.format();
    if (alpha.width() != image.width || alpha.height() != image.height ||
        format.colorFamily != cfGray || format.sampleType != stInteger ||
        format.bitsPerSample != image.bit_depth)
        throw std::runtime_error(fmt::format(
            "the property {} must be a gray frame of the clip's size and depth", kAlpha));
    image.alpha = BW_ALPHA_STRAIGHT;
    image.planes[3] = alpha.row<uint8_t>(0, 0);
    image.strides[3] = alpha.stride(0);
}

} // namespace

void check_format(const VSVideoFormat &format) {
    layout_of(format);
    if (format.sampleType == stInteger && format.bitsPerSample > 16)
        throw std::runtime_error(
            fmt::format("the clip has {}-bit integers; convert it to 8 to 16 bits, or to float",
                        format.bitsPerSample));
}

bw_image image_of(const Frame &frame) {
    const VSVideoFormat &format = frame.format();
    check_format(format);
    bw_image image{.size = sizeof image,
                   .width = frame.width(),
                   .height = frame.height(),
                   .format = layout_of(format),
                   .bit_depth = format.bitsPerSample,
                   .full_range = has_full_range(frame),
                   .field_order = field_order_of(frame),
                   .chroma_siting = siting_of(frame)};
    for (int plane = 0; plane < format.numPlanes; ++plane) {
        image.planes[plane] = frame.row<uint8_t>(plane, 0);
        image.strides[plane] = frame.stride(plane);
    }
    if (const std::optional alpha = frame.attached(kAlpha))
        add_alpha(image, *alpha);
    return image;
}

Canvas::Canvas(const Frame &model) : frame(model.blank(model.format())), image(image_of(frame)) {
    if (const std::optional old = model.attached(kAlpha)) {
        const Frame alpha = old->blank(old->format());
        add_alpha(image, alpha);
        frame.attach(kAlpha, alpha);
    }
}

} // namespace bw::vs
