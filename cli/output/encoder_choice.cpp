// FFmpeg's choice of an encoder, mended for an FFmpeg without x264, such as the wheel's.
#include "cli/output/encoder_choice.hpp"

#include "cli/console.hpp"
#include "cli/usage_error.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace bw::cli {
namespace {

constexpr const char *kOpenH264 = "libopenh264";

// OpenH264 takes 8-bit 4:2:0 up to level 5.2. RGB and gray become 4:2:0 for any H.264 encoder.
bool suits_openh264(const AVFrame &frame) {
    constexpr int kMacroblock = 16, kMostMacroblocks = 36864;
    const auto macroblocks = [](int pixels) { return (pixels + kMacroblock - 1) / kMacroblock; };
    const AVPixFmtDescriptor &format = video::descriptor_of(frame);
    const bool is_yuv = format.nb_components >= 3 && !(format.flags & AV_PIX_FMT_FLAG_RGB);
    return format.comp[0].depth <= 8 && (!is_yuv || format.log2_chroma_h >= 1) &&
           frame.width % 2 == 0 && frame.height % 2 == 0 &&
           std::min(frame.width, frame.height) >= kMacroblock &&
           macroblocks(frame.width) * macroblocks(frame.height) <= kMostMacroblocks;
}

// In these, FFmpeg takes H.264 if it has x264, and otherwise MPEG-4 part 2, which browsers lack.
bool prefers_h264(const AVOutputFormat &format) {
    return av_match_name(format.name, "mp4,mov,matroska") != 0;
}

} // namespace

const AVCodec &named_encoder(const std::string &name) {
    const AVCodec *codec = avcodec_find_encoder_by_name(name.c_str());
    if (codec && codec->type == AVMEDIA_TYPE_VIDEO)
        return *codec;
    std::vector<const char *> common{"libx264",    "libx265",    kOpenH264,
                                     "libsvtav1",  "libvpx-vp9", "h264_nvenc",
                                     "hevc_nvenc", "prores_ks",  "ffv1"};
    std::erase_if(common, [](const char *one) { return !avcodec_find_encoder_by_name(one); });
    throw UsageError(
        fmt::format("--codec {}: this FFmpeg has no such video encoder; among those it has are {}",
                    name, fmt::join(common, ", ")));
}

const AVCodec &usual_encoder(const AVOutputFormat &format, const std::string &example,
                             const std::string &path) {
    const AVCodecID usual =
        av_guess_codec(&format, nullptr, example.c_str(), nullptr, AVMEDIA_TYPE_VIDEO);
    if (usual == AV_CODEC_ID_MPEG4 && prefers_h264(format)) {
        if (const AVCodec *openh264 = avcodec_find_encoder_by_name(kOpenH264))
            return *openh264;
    }
    const AVCodec *codec = avcodec_find_encoder(usual);
    if (!codec)
        throw UsageError(fmt::format("-o {}: this FFmpeg has no {} encoder; name another with "
                                     "--codec, or write .mp4 or .mkv",
                                     path, avcodec_get_name(usual)));
    return *codec;
}

const AVCodec *substitute_for(const AVCodec &usual, const AVFrame &first,
                              const AVOutputFormat &format) {
    if (usual.name != std::string_view(kOpenH264))
        return nullptr;
    const std::string picture =
        fmt::format("{}x{} {}", first.width, first.height, video::descriptor_of(first).name);
    const bool suits = suits_openh264(first);
    if (!prefers_h264(format)) {
        if (!suits)
            say(BW_LOG_WARNING,
                fmt::format("{} cannot keep {}; .mp4 and .mkv can", usual.name, picture));
        return nullptr;
    }
    const std::string_view container = format.name;
    // OpenH264 codes no fields, and decoders take only Matroska's word for them.
    const bool loses_fields =
        container != "matroska" && video::field_order_of(first) != AV_FIELD_PROGRESSIVE;
    if (suits && !loses_fields)
        return nullptr;
    const AVCodec &other = named_encoder(suits                ? "mpeg4"
                                         : container == "mov" ? "prores_ks"
                                                              : "libvpx-vp9");
    say(BW_LOG_INFO, fmt::format("encoding with {}, since {} cannot keep {}", other.name,
                                 usual.name, suits ? "fields" : picture));
    if (loses_fields && other.id == AV_CODEC_ID_VP9)
        say(BW_LOG_WARNING, "the output is not marked as interlaced; .mkv and .mov keep that");
    return &other;
}

// Thin lines need a high quality, and the encoder should not be slower than it must.
std::string default_options(const AVCodec &codec) {
    const std::string_view name = codec.name;
    if (name == "libx264")
        return "crf=18:preset=veryfast";
    if (name == kOpenH264) // It has no constant quality, so the quantiser is pinned.
        return "qmin=18:qmax=18:profile=high:coder=cabac:g=250";
    if (name == "libx265")
        return "crf=20:preset=veryfast:x265-params=log-level=error";
    if (name == "libvpx-vp9")
        return "crf=24:b=0:cpu-used=4:row-mt=1";
    if (name == "libaom-av1")
        return "crf=24:cpu-used=6:row-mt=1";
    if (name == "libsvtav1")
        return "crf=24:preset=8";
    if (name == "libtheora")
        return fmt::format("flags=+qscale:global_quality={}", 8 * FF_QP2LAMBDA);
    if (name == "mjpeg" || name == "mpeg4" || name == "mpeg2video" || name == "mpeg1video" ||
        name == "flv" || name == "msmpeg4")
        return fmt::format("flags=+qscale:global_quality={}", 2 * FF_QP2LAMBDA);
    return "";
}

} // namespace bw::cli
