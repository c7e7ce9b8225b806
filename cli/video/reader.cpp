// The decoding loop, and what ffmpeg does to a frame before its filters see it.
#include "cli/video/reader.hpp"

#include "cli/video/tiles.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <tuple>

namespace bw::video {
namespace {

// What FFmpeg assumes of input that states no rate.
constexpr AVRational kDefaultFrameRate = {25, 1};

// The key in a frame's metadata for the filters of a rotation that upright() is to apply.
constexpr const char *kDeferredRotation = "blockwarp.turn";

std::string crop_filter(const MainVideo &video) {
    if (!video.crop)
        return "null";
    const auto [top, bottom, left, right] = *video.crop;
    return fmt::format("crop=w=iw-{}:h=ih-{}:x={}:y={}", left + right, top + bottom, left, top);
}

bool holds_photos(const Demuxer &input) {
    return input.video().stream->codecpar->codec_id == AV_CODEC_ID_MJPEG &&
           av_match_name(input.container().iformat->name, "image2,jpeg_pipe,mjpeg");
}

bool is_yuv(const AVPixFmtDescriptor &format) {
    return format.nb_components >= 3 && (format.flags & AV_PIX_FMT_FLAG_RGB) == 0 &&
           !std::string_view(format.name).starts_with("xyz");
}

// Left to itself, FFmpeg converts such a frame to a format without alpha.
bool has_transparent_palette(const AVFrame &frame) {
    if (frame.format != AV_PIX_FMT_PAL8)
        return false;
    const auto *palette = reinterpret_cast<const std::uint32_t *>(frame.data[1]);
    return std::any_of(palette, palette + AVPALETTE_COUNT,
                       [](std::uint32_t argb) { return argb >> 24 != 255; });
}

} // namespace

Reader::Reader(const std::string &name, const Settings &settings)
    : demuxer_(name, settings.interrupt),
      appended_(demuxer_.container()),
      decoder_(
          open_decoder(*demuxer_.video().stream, settings.exact_photos && holds_photos(demuxer_))),
      graph_(time_base()),
      rotation_graph_(time_base()),
      pixel_formats_(settings.pixel_format.empty() ? image_formats() : settings.pixel_format),
      orientation_(demuxer_.video().display_matrix),
      frame_rate_(av_guess_frame_rate(&demuxer_.container(), demuxer_.video().stream, nullptr)),
      keeps_yuv_(settings.pixel_format.empty()),
      fields_as_rows_(settings.fields_as_rows) {
    if (frame_rate_.num <= 0 || frame_rate_.den <= 0)
        frame_rate_ = kDefaultFrameRate;
}

Frame Reader::read() {
    Frame frame = demuxer_.video().tiles.empty() ? decode() : decode_tiles();
    if (!frame)
        return nullptr;
    damaged_ |= frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT);
    set_times(*frame);
    frame->sample_aspect_ratio =
        av_guess_sample_aspect_ratio(&demuxer_.container(), demuxer_.video().stream, frame.get());
    mark_fields(*frame);
    take_orientation(*frame);
    return prepare(std::move(frame));
}

Frame Reader::upright(Frame frame) {
    const AVDictionaryEntry *turn = av_dict_get(frame->metadata, kDeferredRotation, nullptr, 0);
    if (!turn)
        return frame;
    const std::string filters = turn->value;
    av_dict_set(&frame->metadata, kDeferredRotation, nullptr, 0);
    return convert(rotation_graph_, std::move(frame), filters);
}

double Reader::seconds(std::int64_t time) const {
    return static_cast<double>(time) * time_base().num / time_base().den;
}

Frame Reader::decode() {
    Frame frame = make_frame();
    while (true) {
        const int status = avcodec_receive_frame(decoder_.get(), frame.get());
        if (status >= 0)
            return frame;
        if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && input_ended_))
            return nullptr;
        if (status == AVERROR(EAGAIN))
            note_failure(avcodec_send_packet(decoder_.get(), read_packet().get()));
        else
            note_failure(status);
    }
}

Frame Reader::decode_tiles() {
    if (input_ended_)
        return nullptr;
    std::map<int, Packet> packets;
    while (Packet packet = read_packet()) {
        const int stream = packet->stream_index;
        packets.emplace(stream, std::move(packet));
    }
    Frame photo = assemble_tiles(demuxer_.video(), packets);
    damaged_ |= !photo;
    return photo;
}

// The main video's next packet; null at the end.
Packet Reader::read_packet() {
    while (Packet packet = demuxer_.read()) {
        if (!demuxer_.video().includes(packet->stream_index)) {
            if (other_packets_)
                other_packets_(std::move(packet));
        } else if (packet->size > 0 && !appended_.includes(*packet)) {
            return packet; // An empty one would end the decoder's stream.
        }
    }
    input_ended_ = true;
    return nullptr;
}

// A frame that cannot be decoded is skipped, and the next may be whole.
void Reader::note_failure(int status) {
    if (status == AVERROR(ENOMEM))
        throw std::bad_alloc();
    damaged_ |= status < 0;
}

// A bare stream such as .264 has no timestamps, and only its headers know the rate. AVI states
// no durations, for which FFmpeg puts one tick of a clock that may run faster than the frames.
void Reader::set_times(AVFrame &frame) {
    const bool bare = (demuxer_.container().iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
    const bool rate_in_headers = bare && decoder_->framerate.num > 0 && decoder_->framerate.den > 0;
    if (rate_in_headers || duration_of(frame) <= 1) {
        const AVRational rate = rate_in_headers ? decoder_->framerate : frame_rate_;
        const AVRational field_time = av_inv_q(av_mul_q(rate, {2, 1}));
        const std::int64_t duration = av_rescale_q(2 + frame.repeat_pict, field_time, time_base());
        set_duration(frame, std::max<std::int64_t>(duration, 1));
    }
    const std::int64_t stated = bare ? AV_NOPTS_VALUE : frame.best_effort_timestamp;
    frame.pts = stated != AV_NOPTS_VALUE ? stated : next_pts_;
    next_pts_ = av_sat_add64(frame.pts, duration_of(frame));
}

// With many codecs, such as HuffYUV and HEVC, only the container says that frames are interlaced.
// MPEG-2 says it of each frame.
void Reader::mark_fields(AVFrame &frame) {
    frames_state_fields_ |= field_order_of(frame) != AV_FIELD_PROGRESSIVE ||
                            decoder_->codec_id == AV_CODEC_ID_MPEG2VIDEO;
    const AVFieldOrder order = demuxer_.video().stream->codecpar->field_order;
    if (!frames_state_fields_ && order > AV_FIELD_PROGRESSIVE)
        mark_interlaced(frame, order == AV_FIELD_TT || order == AV_FIELD_TB);
}

// H.264 and HEVC state a rotation once, and it holds for the frames that follow.
void Reader::take_orientation(AVFrame &frame) {
    if (const AVFrameSideData *own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX))
        orientation_ = Orientation({own->data, own->size});
    else if (decoder_->codec_id != AV_CODEC_ID_H264 && decoder_->codec_id != AV_CODEC_ID_HEVC)
        orientation_ = Orientation(demuxer_.video().display_matrix);
    av_frame_remove_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
}

Frame Reader::prepare(Frame frame) {
    std::string turn = orientation_.filters();
    // A file's own tags may have any name.
    av_dict_set(&frame->metadata, kDeferredRotation, nullptr, 0);
    if (fields_as_rows_ && field_order_of(*frame) != AV_FIELD_PROGRESSIVE &&
        (orientation_.transposed() || orientation_.tilted())) {
        check(av_dict_set(&frame->metadata, kDeferredRotation, turn.c_str(), 0),
              "cannot turn a frame");
        turn = "null";
    }
    const std::string filters = fmt::format("{},{}{}", crop_filter(demuxer_.video()), turn,
                                            has_transparent_palette(*frame) ? ",format=rgba" : "");
    return convert(graph_, std::move(frame), filters);
}

// None of these filters holds a frame back. From one layout of YUV to another the colours' tags
// play no part, yet FFmpeg's scaler refuses those that it does not know.
Frame Reader::convert(FilterGraph &graph, Frame frame, const std::string &filters) const {
    const bool hides_tags = keeps_yuv_ && is_yuv(descriptor_of(*frame));
    const std::tuple tags(frame->colorspace, frame->color_primaries, frame->color_trc);
    if (hides_tags)
        forget_colours(*frame);
    graph.push(std::move(frame), fmt::format("{},format={}", filters, pixel_formats_));
    Frame result = graph.pull();
    if (!result)
        throw std::runtime_error("cannot convert a frame: FFmpeg's filters gave none back");
    if (hides_tags)
        std::tie(result->colorspace, result->color_primaries, result->color_trc) = tags;
    return result;
}

} // namespace bw::video
