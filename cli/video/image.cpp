// Recognises pixel formats by their descriptors, so that every depth is covered without a list.
// ffmpeg_filter/blockwarp_av.c does the same inside FFmpeg's tree: change the two together.
#include "cli/video/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <stdexcept>
#include <utility>

namespace bw::video {
namespace {

// One 8-bit example of each layout.
constexpr auto kExamples = std::to_array<std::pair<AVPixelFormat, bw_format>>({
    {AV_PIX_FMT_GRAY8, BW_FORMAT_GRAY},      {AV_PIX_FMT_YUV420P, BW_FORMAT_YUV420},
    {AV_PIX_FMT_YUV422P, BW_FORMAT_YUV422},  {AV_PIX_FMT_YUV444P, BW_FORMAT_YUV444},
    {AV_PIX_FMT_YUV440P, BW_FORMAT_YUV440},  {AV_PIX_FMT_YUV411P, BW_FORMAT_YUV411},
    {AV_PIX_FMT_YUV410P, BW_FORMAT_YUV410},  {AV_PIX_FMT_NV12, BW_FORMAT_NV12},
    {AV_PIX_FMT_NV21, BW_FORMAT_NV21},       {AV_PIX_FMT_NV16, BW_FORMAT_NV16},
    {AV_PIX_FMT_NV24, BW_FORMAT_NV24},       {AV_PIX_FMT_NV42, BW_FORMAT_NV42},
    {AV_PIX_FMT_RGB24, BW_FORMAT_RGB},       {AV_PIX_FMT_BGR24, BW_FORMAT_BGR},
    {AV_PIX_FMT_RGBA, BW_FORMAT_RGBA},       {AV_PIX_FMT_BGRA, BW_FORMAT_BGRA},
    {AV_PIX_FMT_ARGB, BW_FORMAT_ARGB},       {AV_PIX_FMT_ABGR, BW_FORMAT_ABGR},
    {AV_PIX_FMT_GBRP, BW_FORMAT_RGB_PLANAR},
});

// Whether `format` is `example` but for its depth and its alpha.
bool is_like(const AVPixFmtDescriptor &format, const AVPixFmtDescriptor &example) {
    const AVComponentDescriptor &first = format.comp[0];
    const int bytes = (first.depth + 7) / 8;
    const bool foreign_words = bytes == 2 && ((format.flags & AV_PIX_FMT_FLAG_BE) != 0) !=
                                                 (std::endian::native == std::endian::big);
    constexpr std::uint64_t kFree = AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_BE;
    if (first.depth < 8 || first.depth > 16 || foreign_words ||
        (format.flags & ~kFree) != (example.flags & ~kFree) ||
        format.log2_chroma_w != example.log2_chroma_w ||
        format.log2_chroma_h != example.log2_chroma_h)
        return false;
    const auto same_place = [&](const AVComponentDescriptor &a, const AVComponentDescriptor &b) {
        return a.step == b.step * bytes && a.offset == b.offset * bytes;
    };
    const auto same_bits = [&](const AVComponentDescriptor &component) {
        return component.depth == first.depth && component.shift == first.shift;
    };
    return std::equal(format.comp, format.comp + 3, example.comp, same_place) &&
           std::all_of(format.comp, format.comp + format.nb_components, same_bits);
}

std::optional<bw_format> layout_of(const AVPixFmtDescriptor &format) {
    for (const auto &[example, layout] : kExamples) {
        if (is_like(format, *av_pix_fmt_desc_get(example)))
            return layout;
    }
    return std::nullopt;
}

bw_matrix matrix_of(const AVFrame &frame) {
    const auto is = [&](auto... spaces) { return ((frame.colorspace == spaces) || ...); };
    if (is(AVCOL_SPC_BT2020_NCL, AVCOL_SPC_BT2020_CL))
        return BW_MATRIX_BT2020;
    if (is(AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M, AVCOL_SPC_FCC))
        return BW_MATRIX_BT601;
    // Players take an untagged picture of high definition to be BT.709.
    const bool high_definition = frame.width >= 1280 || frame.height > 576;
    return high_definition || is(AVCOL_SPC_BT709, AVCOL_SPC_SMPTE240M) ? BW_MATRIX_BT709
                                                                       : BW_MATRIX_BT601;
}

bw_alpha alpha_of(const AVFrame &frame) {
    if (!has_alpha(frame.format))
        return BW_ALPHA_IGNORED;
    return is_premultiplied(frame) ? BW_ALPHA_PREMULTIPLIED : BW_ALPHA_STRAIGHT;
}

bw_field_order fields_of(const AVFrame &frame) {
    switch (field_order_of(frame)) {
    case AV_FIELD_TB:
        return BW_FIELD_ORDER_TOP_FIRST;
    case AV_FIELD_BT:
        return BW_FIELD_ORDER_BOTTOM_FIRST;
    default:
        return BW_FIELD_ORDER_PROGRESSIVE;
    }
}

} // namespace

std::string image_formats() {
    std::string names;
    for (const auto *format = av_pix_fmt_desc_next(nullptr); format;
         format = av_pix_fmt_desc_next(format)) {
        if (layout_of(*format))
            names += fmt::format("{}{}", names.empty() ? "" : "|", format->name);
    }
    return names;
}

bw_image image_of(const AVFrame &frame) {
    const AVPixFmtDescriptor &format = descriptor_of(frame);
    const std::optional<bw_format> layout = layout_of(format);
    if (!layout)
        throw std::runtime_error(fmt::format("the pixel format {} is not supported", format.name));

    // Untagged gray has full range in FFmpeg, and untagged YUV does not.
    const bool full_range =
        frame.color_range == AVCOL_RANGE_JPEG ||
        (frame.color_range == AVCOL_RANGE_UNSPECIFIED && layout == BW_FORMAT_GRAY);
    bw_image image = {.size = sizeof image,
                      .width = frame.width,
                      .height = frame.height,
                      .format = *layout,
                      .bit_depth = format.comp[0].depth,
                      .bit_shift = format.comp[0].shift,
                      .full_range = full_range,
                      .matrix = matrix_of(frame),
                      .alpha = alpha_of(frame),
                      .field_order = fields_of(frame)};
    // Going by components puts FFmpeg's planes G, B and R in our order.
    for (int c = 0; c < format.nb_components; ++c) {
        const int theirs = format.comp[c].plane;
        const int ours = layout == BW_FORMAT_RGB_PLANAR ? c : theirs;
        image.planes[ours] = frame.data[theirs];
        image.strides[ours] = frame.linesize[theirs];
    }
    return image;
}

} // namespace bw::video
