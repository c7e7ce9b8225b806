// The video encoder's settings and its loop.
#include "cli/output/video_track.hpp"

#include "cli/console.hpp"
#include "cli/output/metadata.hpp"
#include "cli/output/picture_format.hpp"
#include "cli/usage_error.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace bw::cli {
namespace {

using namespace video;

// Players obey a display matrix in these; elsewhere the pixels stay upright.
bool keeps_rotation(const AVStream &source, const Muxer &muxer) {
    return muxer.is("mp4,mov,ipod") &&
           !Orientation(side_data(source, AV_PKT_DATA_DISPLAYMATRIX)).tilted();
}

void keep_fields(AVCodecContext &encoder, const AVFrame &first) {
    encoder.field_order = field_order_of(first);
    if (encoder.field_order == AV_FIELD_PROGRESSIVE)
        return;
    // These encoders mark a stream as interlaced only if they code it so. To other encoders the
    // flags mean something else, or are an error. H.264 needs two fields of equal height.
    const char *name = encoder.codec->name;
    if (av_match_name(name, "mpeg2video,mpeg4,prores,prores_aw,prores_ks") ||
        (av_match_name(name, "libx264,libx264rgb") && encoder.height % 2 == 0))
        encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
}

void drop_stale_side_data(AVFrame &frame) {
    for (int i = frame.nb_side_data - 1; i >= 0; --i) {
        if (i >= frame.nb_side_data) // Several of one type went at once.
            continue;
        const AVFrameSideData &data = *frame.side_data[i];
        if (data.type == AV_FRAME_DATA_ICC_PROFILE
                ? !profile_fits({data.data, data.size}, static_cast<AVPixelFormat>(frame.format))
                : is_exif(&data))
            av_frame_remove_side_data(&frame, data.type);
    }
}

// Every GIF, and many a PNG, has an alpha channel that hides nothing.
bool is_opaque(const AVFrame &frame) {
    const AVPixFmtDescriptor &format = descriptor_of(frame);
    const int alpha = format.nb_components - 1;
    const int opaque = (1 << format.comp[alpha].depth) - 1;
    std::array<const std::uint8_t *, 4> planes{};
    std::copy_n(frame.data, planes.size(), planes.begin());
    std::vector<std::uint16_t> row(frame.width);
    for (int y = 0; y < frame.height; ++y) {
        av_read_image_line(row.data(), planes.data(), frame.linesize, &format, 0, y, alpha,
                           frame.width, 0);
        if (std::ranges::min(row) != opaque)
            return false;
    }
    return true;
}

// HDR10's levels often come in the bitstream alone, where only a decoded frame shows them.
void keep_light_levels([[maybe_unused]] AVCodecContext &encoder,
                       [[maybe_unused]] const AVFrame &first) {
#if BW_FFMPEG_7_0
    for (const AVFrameSideDataType type :
         {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL})
        if (const AVFrameSideData *data = av_frame_get_side_data(&first, type))
            check(av_frame_side_data_clone(&encoder.decoded_side_data,
                                           &encoder.nb_decoded_side_data, data, 0),
                  "cannot keep the HDR metadata");
#endif
}

} // namespace

VideoTrack::VideoTrack(const Reader &source, Timing timing, const AVCodec &codec,
                       std::string options, Muxer &muxer)
    : source_(*source.input().video().stream),
      options_(std::move(options)),
      muxer_(muxer),
      stream_(muxer.add_stream(source_)),
      encoder_(allocated(avcodec_alloc_context3(&codec))),
      graph_(timing.time_base),
      clock_(source.input().container(), timing, codec, muxer,
             [this](const AVFrame &frame) { encode(&frame); }),
      keeps_rotation_(keeps_rotation(source_, muxer)) {
    encoder_->framerate = clock_.frame_rate();
    encoder_->time_base = clock_.time_base();
    if (keeps_rotation_)
        to_stored_ = Orientation(side_data(source_, AV_PKT_DATA_DISPLAYMATRIX)).inverse();
}

void VideoTrack::write(Frame frame) {
    warn_of_lost_alpha(*frame);
    const std::string filters = to_stored_.filters() + "," + prepare_conversion(*frame, *encoder_);
    graph_.push(std::move(frame), filters);
    encode_ready_frames();
}

void VideoTrack::flush() {
    graph_.flush();
    encode_ready_frames();
    clock_.finish();
    encode(nullptr);
}

void VideoTrack::open(const AVFrame &first) {
    AVCodecContext &encoder = *encoder_;
    encoder.width = first.width;
    encoder.height = first.height;
    encoder.sample_aspect_ratio = first.sample_aspect_ratio;
    if (to_stored_.transposed()) {
        std::swap(encoder.width, encoder.height);
        if (first.sample_aspect_ratio.num > 0)
            encoder.sample_aspect_ratio = av_inv_q(first.sample_aspect_ratio);
    }
    keep_fields(encoder, first);
    choose_picture_format(encoder, first, muxer_.is("yuv4mpegpipe"));
    keep_light_levels(encoder, first);

    Dictionary options;
    if (av_dict_parse_string(options.address(), options_.c_str(), "=", ":", 0) < 0)
        throw UsageError(
            fmt::format("--codec-options {}: must be name=value:name=value", options_));
    const std::string action =
        fmt::format("{} with the encoder {}", muxer_.action(), encoder.codec->name);
    check(muxer_.open_encoder(encoder, options), action);
    if (const auto *unknown = av_dict_get(*options.address(), "", nullptr, AV_DICT_IGNORE_SUFFIX))
        throw UsageError(
            fmt::format("--codec-options: {} has no option {}", encoder.codec->name, unknown->key));

    check(avcodec_parameters_from_context(stream_.codecpar, &encoder), action);
    stream_.time_base = encoder.time_base;
    stream_.sample_aspect_ratio = encoder.sample_aspect_ratio;
    stream_.avg_frame_rate = encoder.framerate;
    keep_side_data();
}

void VideoTrack::warn_of_lost_alpha(const AVFrame &frame) {
    if (told_of_alpha_ || !has_alpha(frame.format) || has_alpha(encoder_->pix_fmt) ||
        is_opaque(frame))
        return;
    told_of_alpha_ = true;
    say(BW_LOG_WARNING,
        fmt::format("the input has alpha, which {} leaves out; ffv1 and png keep it",
                    encoder_->codec->name));
}

void VideoTrack::keep_side_data() {
    for (const AVPacketSideDataType type :
         {AV_PKT_DATA_DISPLAYMATRIX, AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
          AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_ICC_PROFILE, AV_PKT_DATA_SPHERICAL,
          AV_PKT_DATA_STEREO3D}) {
        const auto data = side_data(source_, type);
        if (type == AV_PKT_DATA_ICC_PROFILE && !profile_fits(data, encoder_->pix_fmt))
            continue;
        if (!data.empty() && (type != AV_PKT_DATA_DISPLAYMATRIX || keeps_rotation_))
            add_side_data(stream_, type, data);
    }
}

void VideoTrack::encode_ready_frames() {
    while (Frame frame = graph_.pull()) {
        frame->pict_type = AV_PICTURE_TYPE_NONE; // The input's would force the encoder's.
        frame->quality = encoder_->global_quality;
        frame->sample_aspect_ratio = encoder_->sample_aspect_ratio;
        if (const AVFieldOrder order = encoder_->field_order;
            order != AV_FIELD_PROGRESSIVE && field_order_of(*frame) == AV_FIELD_PROGRESSIVE)
            mark_interlaced(*frame, order == AV_FIELD_TT || order == AV_FIELD_TB);
        tag_colours(*frame, *encoder_);
        drop_stale_side_data(*frame);
        clock_.place(std::move(frame));
    }
}

void VideoTrack::encode(const AVFrame *frame) {
    if (frame)
        durations_[frame->pts] = duration_of(*frame);
    for (Packet &packet : encoded(*encoder_, frame, muxer_.action())) {
        if (const auto known = durations_.extract(packet->pts))
            packet->duration = known.mapped();
        muxer_.write(std::move(packet), encoder_->time_base, stream_);
    }
}

} // namespace bw::cli
