// What each family of encoders needs of a picture.
#include "cli/output/picture_format.hpp"

#include <blockwarp/libav.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

namespace bw::cli {
namespace {

using namespace video;

// y4m's encoder takes anything, and its muxer only these.
constexpr std::array kY4mFormats = {
    AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV422P,   AV_PIX_FMT_YUV444P,   AV_PIX_FMT_GRAY8,
    AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV444P10, AV_PIX_FMT_GRAY10,
    AV_PIX_FMT_YUV420P12, AV_PIX_FMT_YUV422P12, AV_PIX_FMT_YUV444P12, AV_PIX_FMT_GRAY12,
    AV_PIX_FMT_YUV420P16, AV_PIX_FMT_YUV422P16, AV_PIX_FMT_YUV444P16, AV_PIX_FMT_GRAY16,
    AV_PIX_FMT_YUV411P};

template <typename... Ids>
bool is_one_of(const AVCodecContext &encoder, Ids... ids) {
    return ((encoder.codec_id == ids) || ...);
}

bool is_rgb(const AVPixFmtDescriptor &format) {
    return (format.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

AVPixelFormat best_format(const AVCodecContext &encoder, const AVFrame &first,
                          std::span<const AVPixelFormat> offered) {
    const auto own = static_cast<AVPixelFormat>(first.format);
    if (offered.empty())
        return own;
    if (is_one_of(encoder, AV_CODEC_ID_GIF))
        return AV_PIX_FMT_PAL8;

    // These two crop by whole chroma samples, so an odd size, of the picture or of a field, needs
    // finer chroma.
    const int fields = (encoder.flags & AV_CODEC_FLAG_INTERLACED_DCT) ? 2 : 1;
    std::vector<AVPixelFormat> usable(offered.begin(), offered.end());
    if (is_one_of(encoder, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC)) {
        std::erase_if(usable, [&](AVPixelFormat format) {
            const AVPixFmtDescriptor &layout = *av_pix_fmt_desc_get(format);
            return encoder.width % (1 << layout.log2_chroma_w) != 0 ||
                   encoder.height / fields % (1 << layout.log2_chroma_h) != 0;
        });
    }

    // Their RGB, 4:4:4 and gray profiles are ones that many players lack.
    const AVPixFmtDescriptor &source = descriptor_of(first);
    const auto is_unusual = [](AVPixelFormat format) {
        return av_pix_fmt_desc_get(format)->log2_chroma_h != 1;
    };
    if ((is_rgb(source) || source.nb_components < 3) &&
        is_one_of(encoder, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1) &&
        std::ranges::count(usable, AV_PIX_FMT_YUV420P) > 0) {
        if (source.comp[0].depth <= 8)
            return AV_PIX_FMT_YUV420P;
        std::erase_if(usable, is_unusual);
    }

    const bool alpha = has_alpha(own);
    AVPixelFormat best = usable.empty() ? offered.front() : usable.front();
    for (const AVPixelFormat format : usable)
        best = av_find_best_pix_fmt_of_2(best, format, own, alpha, nullptr);
    return best;
}

// The matrix that a player would guess.
AVColorSpace guess_matrix(const AVFrame &frame) {
    return image_of(frame).matrix == BW_MATRIX_BT709 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

// The scaler's name for a matrix. It takes constant luminance for the usual BT.2020, as players do.
const char *matrix_name(AVColorSpace matrix, const AVFrame &frame) {
    switch (matrix) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
        return av_color_space_name(matrix);
    case AVCOL_SPC_BT470BG:
        return "bt470";
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return "bt2020";
    case AVCOL_SPC_RGB:
    case AVCOL_SPC_UNSPECIFIED:
    case AVCOL_SPC_RESERVED:
        return av_color_space_name(guess_matrix(frame));
    default:
        throw std::runtime_error(fmt::format(
            "FFmpeg cannot convert colours of the matrix {}; write a video in YUV, such "
            "as .mp4 or .mkv, which keeps them as they are",
            av_color_space_name(matrix)));
    }
}

// Few formats can say that their colours are premultiplied, so the others get them straight.
std::string alpha_filter(const AVFrame &frame, const AVCodecContext &encoder) {
    const bool wanted = formats_of(*encoder.codec).wants_premultiplied;
    if (!has_alpha(frame.format) || !has_alpha(encoder.pix_fmt) ||
        (bw_av_alpha(&frame) == BW_ALPHA_PREMULTIPLIED) == wanted)
        return "null";
    return fmt::format("format=alpha_modes={}", wanted ? "premultiplied" : "straight");
}

const char *range_name(bool full) {
    return full ? "pc" : "tv";
}

} // namespace

void choose_picture_format(AVCodecContext &encoder, const AVFrame &first, bool for_y4m) {
    encoder.pix_fmt =
        best_format(encoder, first, for_y4m ? kY4mFormats : formats_of(*encoder.codec).pixels);
    encoder.color_primaries = first.color_primaries;
    encoder.color_trc = first.color_trc;
    encoder.colorspace = first.colorspace;
    encoder.color_range = image_of(first).full_range ? AVCOL_RANGE_JPEG : first.color_range;
    encoder.chroma_sample_location = first.chroma_location;

    const bool from_rgb = is_rgb(descriptor_of(first));
    if (is_rgb(*av_pix_fmt_desc_get(encoder.pix_fmt))) {
        encoder.colorspace = AVCOL_SPC_RGB;
        encoder.color_range = AVCOL_RANGE_JPEG;
    } else if (is_one_of(encoder, AV_CODEC_ID_MJPEG)) {
        encoder.colorspace = AVCOL_SPC_BT470BG;
        encoder.color_range = AVCOL_RANGE_JPEG;
    } else if (from_rgb) {
        encoder.colorspace = guess_matrix(first); // Some containers cannot name one.
        encoder.color_range = AVCOL_RANGE_MPEG;
    } else if (is_one_of(encoder, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                         AV_CODEC_ID_MPEG4)) {
        encoder.color_range = AVCOL_RANGE_MPEG; // Their streams cannot say otherwise.
    }
}

std::string prepare_conversion(AVFrame &frame, const AVCodecContext &encoder) {
    const bool from_yuv = !is_rgb(descriptor_of(frame));
    const bool to_yuv = !is_rgb(*av_pix_fmt_desc_get(encoder.pix_fmt));
    const bool keeps_matrix = from_yuv && to_yuv && frame.colorspace == encoder.colorspace;
    std::string filters =
        fmt::format("{},scale={}:{}", alpha_filter(frame, encoder), encoder.width, encoder.height);
    if (from_yuv)
        filters += fmt::format(":in_range={}", range_name(image_of(frame).full_range != 0));
    if (to_yuv)
        filters +=
            fmt::format(":out_range={}", range_name(encoder.color_range == AVCOL_RANGE_JPEG));
    if (from_yuv && !keeps_matrix)
        filters += fmt::format(":in_color_matrix={}", matrix_name(frame.colorspace, frame));
    if (to_yuv && !keeps_matrix)
        filters += fmt::format(":out_color_matrix={}", matrix_name(encoder.colorspace, frame));
    forget_colours(frame);

    if (encoder.pix_fmt == AV_PIX_FMT_PAL8)
        return filters + ",format=rgb32,split[pixels][sample];"
                         "[sample]palettegen=stats_mode=single[palette];"
                         "[pixels][palette]paletteuse=new=1";
    return fmt::format("{},format={}", filters, av_get_pix_fmt_name(encoder.pix_fmt));
}

void tag_colours(AVFrame &frame, const AVCodecContext &encoder) {
    frame.colorspace = encoder.colorspace;
    frame.color_range = encoder.color_range;
    frame.color_primaries = encoder.color_primaries;
    frame.color_trc = encoder.color_trc;
}

} // namespace bw::cli
