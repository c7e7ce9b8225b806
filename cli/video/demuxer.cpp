// The choice of a stream, timestamps, and the signs of a truncated file.
#include "cli/video/demuxer.hpp"

#include "cli/video/input_name.hpp"

#include <blockwarp/image.h>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace bw::video {
namespace {

constexpr AVRational kMicroseconds = {1, AV_TIME_BASE};

// In a broadcast stream, a pause or a step back past these is a discontinuity, as in ffmpeg.
constexpr std::int64_t kLongestGap = std::int64_t{10} * AV_TIME_BASE;
constexpr std::int64_t kLongestStepBack = AV_TIME_BASE / 10;

// Stated durations are rounded, and may count padding that no packet holds.
constexpr double kDurationSlackSeconds = 0.5;

} // namespace

Demuxer::Demuxer(const std::string &name, AVIOInterruptCB interrupt)
    : action_("cannot read " + (name == "-" ? "the standard input" : name)) {
    Dictionary options;
    const std::string url = url_for(name, options);
    AVFormatContext *opened = allocated(avformat_alloc_context());
    opened->interrupt_callback = interrupt;
    check(avformat_open_input(&opened, url.c_str(), nullptr, options.address()), action_);
    container_.reset(opened);
    bytes_used_ = opened->pb ? avio_tell(opened->pb) : 0;
    check_size(); // Before a frame is read, if the header has the size.
    check(avformat_find_stream_info(opened, nullptr), action_);
    check_size();

    std::optional<MainVideo> video = find_main_video(*opened);
    if (!video)
        throw std::runtime_error(action_ + ": it has no video");
    video_ = std::move(*video);
    if (opened->start_time != AV_NOPTS_VALUE)
        offset_ = -opened->start_time;
}

Packet Demuxer::read() {
    Packet packet = make_packet();
    int status = AVERROR(EAGAIN);
    while (status == AVERROR(EAGAIN))
        status = av_read_frame(container_.get(), packet.get());
    if (status < 0) {
        check_end(status);
        return nullptr;
    }
    damaged_ |= (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    bytes_used_ = std::max(bytes_used_, packet->pos + packet->size);
    retime(*packet);
    return packet;
}

std::optional<double> Demuxer::duration() const {
    if (container_->duration <= 0 ||
        container_->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE)
        return std::nullopt;
    return static_cast<double>(container_->duration) / AV_TIME_BASE;
}

void Demuxer::check_size() const {
    const std::optional<MainVideo> video = find_main_video(*container_);
    if (video && std::max(video->width, video->height) > BW_MAX_PICTURE_SIDE)
        throw std::runtime_error(fmt::format("{}: its picture is {}x{}, and the limit is {} a side",
                                             action_, video->width, video->height,
                                             BW_MAX_PICTURE_SIDE));
}

void Demuxer::retime(AVPacket &packet) {
    const AVStream &stream = *container_->streams[packet.stream_index];
    const auto microseconds = [&](std::int64_t time) {
        return av_rescale_q(time, stream.time_base, kMicroseconds);
    };
    const std::int64_t shown = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    if (shown != AV_NOPTS_VALUE)
        latest_time_ = std::max(latest_time_, microseconds(av_sat_add64(shown, packet.duration)));

    const AVMediaType type = stream.codecpar->codec_type;
    if ((container_->iformat->flags & AVFMT_TS_DISCONT) && packet.dts != AV_NOPTS_VALUE &&
        (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO)) {
        next_time_.resize(container_->nb_streams, AV_NOPTS_VALUE);
        std::int64_t &expected = next_time_[packet.stream_index];
        if (expected != AV_NOPTS_VALUE) {
            const std::int64_t jump = microseconds(packet.dts) + offset_ - expected;
            if (jump > kLongestGap || jump + microseconds(packet.duration) < -kLongestStepBack)
                offset_ -= jump;
        }
        expected = microseconds(packet.dts + packet.duration) + offset_;
    }

    for (std::int64_t *time : {&packet.pts, &packet.dts}) {
        if (*time != AV_NOPTS_VALUE)
            *time = av_sat_add64(*time, av_rescale_q(offset_, kMicroseconds, stream.time_base));
    }
}

void Demuxer::check_end(int status) {
    const AVIOInterruptCB &interrupt = container_->interrupt_callback;
    if (interrupt.callback && interrupt.callback(interrupt.opaque))
        return;
    // A pattern ends at a gap in its numbers, whether or not FFmpeg had noticed the gap.
    if (status == AVERROR(ENOENT) && !container_->pb)
        return;
    // A disk or a network that fails is an error; bytes that end early or make no sense are damage.
    AVIOContext *bytes = container_->pb;
    const int cause = bytes ? bytes->error : status;
    if (cause != AVERROR_EOF)
        check(cause, action_);
    damaged_ |= status != AVERROR_EOF;

    if (const std::optional<double> stated = duration()) {
        const std::int64_t end = latest_time_ + std::max<std::int64_t>(offset_, 0);
        damaged_ |= static_cast<double>(end) / AV_TIME_BASE < *stated - kDurationSlackSeconds;
    }
    // This demuxer drops half a frame without a word.
    if (container_->iformat->name == std::string_view("yuv4mpegpipe"))
        damaged_ |= avio_tell(bytes) > bytes_used_;
}

} // namespace bw::video
