// The decoding loop, and what ffmpeg does to a frame before its filters see it.
#include "cli/video/reader.hpp"

#include "cli/video/orientation.hpp"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
}

#include <fmt/core.h>

#include <algorithm>

namespace bw::video {
namespace {

// What FFmpeg assumes of input that states no rate.
constexpr AVRational kDefaultFrameRate = {25, 1};

// The margins that the container says to leave out, which FFmpeg reports from 7.1.
std::string crop_filter([[maybe_unused]] const AVStream &stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
    if (const auto margins = side_data(stream, AV_PKT_DATA_FRAME_CROPPING); margins.size() >= 16)
        return fmt::format("crop=w=iw-{2}-{3}:h=ih-{0}-{1}:x={2}:y={0}", AV_RL32(&margins[0]),
                           AV_RL32(&margins[4]), AV_RL32(&margins[8]), AV_RL32(&margins[12]));
#endif
    return "null";
}

bool holds_photos(const Demuxer &input) {
    return input.video().codecpar->codec_id == AV_CODEC_ID_MJPEG &&
           av_match_name(input.container().iformat->name, "image2,jpeg_pipe,mjpeg");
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
      decoder_(open_decoder(demuxer_.video(), settings.exact_photos && holds_photos(demuxer_))),
      graph_(demuxer_.video().time_base),
      pixel_formats_(settings.pixel_format.empty() ? image_formats() : settings.pixel_format),
      frame_rate_(av_guess_frame_rate(&demuxer_.container(), &demuxer_.video(), nullptr)) {
    if (frame_rate_.num <= 0 || frame_rate_.den <= 0)
        frame_rate_ = kDefaultFrameRate;
}

Frame Reader::read() {
    while (true) {
        if (Frame ready = graph_.pull())
            return ready;
        Frame frame = decode();
        if (!frame) {
            graph_.flush();
            return graph_.pull();
        }
        damaged_ |= frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT);
        set_times(*frame);
        frame->sample_aspect_ratio =
            av_guess_sample_aspect_ratio(&demuxer_.container(), &demuxer_.video(), frame.get());
        const std::string filters = filters_for(*frame);
        av_frame_remove_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX);
        graph_.push(std::move(frame), filters);
    }
}

double Reader::seconds(const AVFrame &frame) const {
    const AVRational time_base = demuxer_.video().time_base;
    return static_cast<double>(frame.pts) * time_base.num / time_base.den;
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
            feed_decoder();
        else
            note_failure(status);
    }
}

void Reader::feed_decoder() {
    Packet packet = demuxer_.read();
    input_ended_ = !packet;
    if (packet && packet->stream_index != demuxer_.video().index) {
        if (other_packets_)
            other_packets_(std::move(packet));
    } else if (!packet || packet->size > 0) { // An empty packet would end the decoder's stream.
        note_failure(avcodec_send_packet(decoder_.get(), packet.get()));
    }
}

// A frame that cannot be decoded is skipped, and the next may be whole.
void Reader::note_failure(int status) {
    if (status == AVERROR(ENOMEM))
        throw std::bad_alloc();
    damaged_ |= status < 0;
}

// A bare stream such as .264 has no timestamps, and only its headers know the rate.
void Reader::set_times(AVFrame &frame) {
    const AVRational time_base = demuxer_.video().time_base;
    const bool bare = (demuxer_.container().iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
    const bool rate_in_headers = bare && decoder_->framerate.num > 0 && decoder_->framerate.den > 0;
    if (rate_in_headers || duration_of(frame) <= 0) {
        const AVRational rate = rate_in_headers ? decoder_->framerate : frame_rate_;
        const AVRational field_time = av_inv_q(av_mul_q(rate, {2, 1}));
        const std::int64_t duration = av_rescale_q(2 + frame.repeat_pict, field_time, time_base);
        set_duration(frame, std::max<std::int64_t>(duration, 1));
    }
    const std::int64_t stated = frame.best_effort_timestamp;
    frame.pts = stated != AV_NOPTS_VALUE ? stated : next_pts_;
    next_pts_ = av_sat_add64(frame.pts, duration_of(frame));
}

std::string Reader::filters_for(const AVFrame &frame) const {
    const AVFrameSideData *own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const Orientation orientation(own ? std::span<const std::uint8_t>(own->data, own->size)
                                      : side_data(demuxer_.video(), AV_PKT_DATA_DISPLAYMATRIX));
    return fmt::format("{},{},{}format={}", crop_filter(demuxer_.video()), orientation.filters(),
                       has_transparent_palette(frame) ? "format=rgba," : "", pixel_formats_);
}

} // namespace bw::video
