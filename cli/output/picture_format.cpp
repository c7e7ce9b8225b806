// What each family of encoders needs of a picture.
#include "cli/output/picture_format.hpp"

#include "cli/video/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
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

    // These two crop by whole chroma samples, so an odd size needs finer chroma.
    std::vector<AVPixelFormat> usable(offered.begin(), offered.end());
    if (is_one_of(encoder, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC)) {
        std::erase_if(usable, [&](AVPixelFormat format) {
            const AVPixFmtDescriptor &layout = *av_pix_fmt_desc_get(format);
            return encoder.width % (1 << layout.log2_chroma_w) != 0 ||
                   encoder.height % (1 << layout.log2_chroma_h) != 0;
        });
    }

    // Their RGB, 4:4:4 and gray profiles are ones that many players lack.
    const AVPixFmtDescriptor &source = descriptor_of(first);
    if ((is_rgb(source) || source.nb_components < 3) &&
        is_one_of(encoder, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1) &&
        std::ranges::count(usable, AV_PIX_FMT_YUV420P) > 0)
        return AV_PIX_FMT_YUV420P;

    const bool alpha = (source.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    AVPixelFormat best = usable.empty() ? offered.front() : usable.front();
    for (const AVPixelFormat format : usable)
        best = av_find_best_pix_fmt_of_2(best, format, own, alpha, nullptr);
    return best;
}

const char *matrix_name(bw_matrix matrix) {
    static constexpr std::array kNames = {"bt709", "bt601", "bt2020"};
    return kNames.at(matrix);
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
        // The matrix that a player would guess, since some containers cannot name one.
        const bool bt709 = image_of(first).matrix == BW_MATRIX_BT709;
        encoder.colorspace = bt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
        encoder.color_range = AVCOL_RANGE_MPEG;
    } else if (is_one_of(encoder, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                         AV_CODEC_ID_MPEG4)) {
        encoder.color_range = AVCOL_RANGE_MPEG; // Their streams cannot say otherwise.
    }
}

std::string conversion_filters(const AVFrame &frame, const AVCodecContext &encoder) {
    const bw_image image = image_of(frame);
    std::string filters = fmt::format("scale={}:{}", encoder.width, encoder.height);
    if (!is_rgb(descriptor_of(frame)))
        filters += fmt::format(":in_color_matrix={}:in_range={}", matrix_name(image.matrix),
                               range_name(image.full_range != 0));
    if (encoder.pix_fmt == AV_PIX_FMT_PAL8)
        return filters + ",format=rgb32,split[pixels][sample];"
                         "[sample]palettegen=stats_mode=single[palette];"
                         "[pixels][palette]paletteuse=new=1";
    if (!is_rgb(*av_pix_fmt_desc_get(encoder.pix_fmt))) {
        const bool bt601 =
            encoder.colorspace == AVCOL_SPC_BT470BG || encoder.colorspace == AVCOL_SPC_SMPTE170M;
        filters += fmt::format(":out_color_matrix={}:out_range={}",
                               matrix_name(bt601 ? BW_MATRIX_BT601 : image.matrix),
                               range_name(encoder.color_range == AVCOL_RANGE_JPEG));
    }
    return fmt::format("{},format={}", filters, av_get_pix_fmt_name(encoder.pix_fmt));
}

} // namespace bw::cli
