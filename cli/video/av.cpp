// Errors from FFmpeg, its frames as images, and every call that depends on its version.
#include "cli/video/av.hpp"

#include <blockwarp/libav.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace bw::video {
namespace {

#if BW_FFMPEG_7_1
template <typename T>
std::span<const T> supported(const AVCodec &encoder, AVCodecConfig what) {
    const void *values = nullptr;
    int count = 0;
    avcodec_get_supported_config(nullptr, &encoder, what, 0, &values, &count);
    return {static_cast<const T *>(values), static_cast<std::size_t>(count)};
}
#else
template <typename T, typename IsEnd>
std::span<const T> terminated(const T *values, IsEnd is_end) {
    std::size_t count = 0;
    while (values && !is_end(values[count]))
        ++count;
    return {values, count};
}
#endif

} // namespace

void check(int status, std::string_view action) {
    if (status >= 0)
        return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
    av_strerror(status, reason.data(), reason.size());
    throw std::runtime_error(fmt::format("{}: {}", action, reason.data()));
}

bool received(int status, std::string_view action) {
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
        return false;
    check(status, action);
    return true;
}

Codec open_decoder(const AVStream &stream, bool ours) {
    const char *name = avcodec_get_name(stream.codecpar->codec_id);
    const AVCodec *codec = ours ? avcodec_find_decoder_by_name("gpu_jpeg") : nullptr;
    Dictionary options;
    if (codec)
        options.set("backend", "cpu");
    else
        codec = avcodec_find_decoder(stream.codecpar->codec_id);
    if (!codec)
        throw std::runtime_error(fmt::format("this FFmpeg has no decoder for {}", name));
    const std::string action = fmt::format("cannot start the {} decoder", name);
    Codec decoder(allocated(avcodec_alloc_context3(codec)));
    check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), action);
    decoder->pkt_timebase = stream.time_base;
    decoder->thread_count = 0;
    decoder->flags |= AV_CODEC_FLAG_UNALIGNED; // Crop exactly, not to the nearest aligned column.
    check(avcodec_open2(decoder.get(), codec, options.address()), action);
    return decoder;
}

std::vector<Packet> encoded(AVCodecContext &encoder, const AVFrame *frame,
                            std::string_view action) {
    check(avcodec_send_frame(&encoder, frame), action);
    std::vector<Packet> packets;
    for (Packet packet = make_packet();
         received(avcodec_receive_packet(&encoder, packet.get()), action); packet = make_packet())
        packets.push_back(std::move(packet));
    return packets;
}

std::string image_formats() {
    std::string names;
    for (const auto *format = av_pix_fmt_desc_next(nullptr); format;
         format = av_pix_fmt_desc_next(format)) {
        if (bw_av_format(av_pix_fmt_desc_get_id(format)) >= 0)
            names += fmt::format("{}{}", names.empty() ? "" : "|", format->name);
    }
    return names;
}

bw_image image_of(const AVFrame &frame) {
    bw_image image;
    if (bw_av_image(&frame, &image) < 0)
        throw std::runtime_error(
            fmt::format("the pixel format {} is not supported", descriptor_of(frame).name));
    return image;
}

std::int64_t duration_of(const AVFrame &frame) {
    return BW_AV_DURATION(&frame);
}

void set_duration(AVFrame &frame, std::int64_t duration) {
    BW_AV_DURATION(&frame) = duration;
}

AVFieldOrder field_order_of(const AVFrame &frame) {
    const bw_field_order order = bw_av_field_order(&frame);
    if (order == BW_FIELD_ORDER_PROGRESSIVE)
        return AV_FIELD_PROGRESSIVE;
    return order == BW_FIELD_ORDER_TOP_FIRST ? AV_FIELD_TB : AV_FIELD_BT;
}

void mark_interlaced(AVFrame &frame, bool top_first) {
#if BW_FFMPEG_6_1
    frame.flags &= ~AV_FRAME_FLAG_TOP_FIELD_FIRST;
    frame.flags |= AV_FRAME_FLAG_INTERLACED | (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame.interlaced_frame = 1;
    frame.top_field_first = top_first ? 1 : 0;
#endif
}

void forget_colours(AVFrame &frame) {
    frame.colorspace = AVCOL_SPC_UNSPECIFIED;
    frame.color_primaries = AVCOL_PRI_UNSPECIFIED;
    frame.color_trc = AVCOL_TRC_UNSPECIFIED;
}

std::span<const std::uint8_t> side_data(const AVStream &stream, AVPacketSideDataType type) {
#if BW_FFMPEG_6_1
    const AVPacketSideData *found = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
    return {found ? found->data : nullptr, found ? found->size : 0};
#else
    std::size_t size = 0;
    const std::uint8_t *data = av_stream_get_side_data(&stream, type, &size);
    return {data, size};
#endif
}

void add_side_data(AVStream &stream, AVPacketSideDataType type,
                   std::span<const std::uint8_t> data) {
#if BW_FFMPEG_6_1
    AVCodecParameters &owner = *stream.codecpar;
    std::uint8_t *room =
        allocated(av_packet_side_data_new(&owner.coded_side_data, &owner.nb_coded_side_data, type,
                                          data.size(), 0))
            ->data;
#else
    std::uint8_t *room = allocated(av_stream_new_side_data(&stream, type, data.size()));
#endif
    std::ranges::copy(data, room);
}

void set_side_data(AVFrame &frame, AVFrameSideDataType type, std::span<const std::uint8_t> data) {
    av_frame_remove_side_data(&frame, type);
    std::ranges::copy(data, allocated(av_frame_new_side_data(&frame, type, data.size()))->data);
}

bool profile_fits(std::span<const std::uint8_t> icc_profile, AVPixelFormat format) {
    constexpr std::size_t kColourSpaceAt = 16;
    const bool gray = format != AV_PIX_FMT_PAL8 && av_pix_fmt_desc_get(format)->nb_components < 3;
    const std::string_view space = gray ? "GRAY" : "RGB ";
    return icc_profile.size() >= kColourSpaceAt + space.size() &&
           std::equal(space.begin(), space.end(), &icc_profile[kColourSpaceAt]);
}

EncoderFormats formats_of(const AVCodec &encoder) {
#if BW_FFMPEG_7_1
    EncoderFormats formats{supported<AVPixelFormat>(encoder, AV_CODEC_CONFIG_PIX_FORMAT),
                           supported<AVRational>(encoder, AV_CODEC_CONFIG_FRAME_RATE),
                           supported<AVSampleFormat>(encoder, AV_CODEC_CONFIG_SAMPLE_FORMAT),
                           supported<int>(encoder, AV_CODEC_CONFIG_SAMPLE_RATE),
                           supported<AVChannelLayout>(encoder, AV_CODEC_CONFIG_CHANNEL_LAYOUT)};
#if BW_FFMPEG_8_1
    const auto alpha_modes = supported<AVAlphaMode>(encoder, AV_CODEC_CONFIG_ALPHA_MODE);
    formats.wants_premultiplied =
        alpha_modes.size() == 1 && alpha_modes[0] == AVALPHA_MODE_PREMULTIPLIED;
#endif
    return formats;
#else
    return {
        terminated(encoder.pix_fmts, [](auto format) { return format == AV_PIX_FMT_NONE; }),
        terminated(encoder.supported_framerates, [](AVRational rate) { return rate.num == 0; }),
        terminated(encoder.sample_fmts, [](auto format) { return format == AV_SAMPLE_FMT_NONE; }),
        terminated(encoder.supported_samplerates, [](int rate) { return rate == 0; }),
        terminated(encoder.ch_layouts, [](auto &layout) { return layout.nb_channels == 0; })};
#endif
}

AVRational slow_fraction(double slow) {
    return av_d2q(slow, 10'000);
}

std::int64_t slowed(std::int64_t time, double slow) {
    const AVRational factor = slow_fraction(slow);
    return time == AV_NOPTS_VALUE ? time : av_rescale(time, factor.num, factor.den);
}

} // namespace bw::video
