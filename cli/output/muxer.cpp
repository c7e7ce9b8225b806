// Muxer on libavformat.
#include "cli/output/muxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace bw::cli {
namespace {

using video::allocated;
using video::check;

// Leaves out the tags that describe the old encoding.
void copy_lasting_tags(const AVDictionary *source, AVDictionary **target) {
    av_dict_copy(target, source, 0);
    for (const char *key : {"encoder", "duration", "rotate", "bps", "number_of_", "_statistics_",
                            "major_brand", "minor_version", "compatible_brands", "vendor_id"}) {
        while (av_dict_get(*target, key, nullptr, AV_DICT_IGNORE_SUFFIX))
            av_dict_set(target, key, nullptr, AV_DICT_IGNORE_SUFFIX);
    }
}

// Muxers' lists of codecs promise more than some accept, so this writes a header to memory.
bool accepts_header(const AVOutputFormat &format, const AVStream &stream) {
    AVFormatContext *trial = nullptr;
    if (avformat_alloc_output_context2(&trial, &format, nullptr, "") < 0)
        return false;
    const int log_level = av_log_get_level();
    av_log_set_level(AV_LOG_QUIET);
    AVStream *copy = avformat_new_stream(trial, nullptr);
    bool accepted = copy && avcodec_parameters_copy(copy->codecpar, stream.codecpar) >= 0 &&
                    avio_open_dyn_buf(&trial->pb) >= 0;
    if (accepted) {
        copy->codecpar->codec_tag = 0;
        copy->time_base = stream.time_base;
        accepted = avformat_write_header(trial, nullptr) >= 0;
        std::uint8_t *bytes = nullptr;
        avio_close_dyn_buf(std::exchange(trial->pb, nullptr), &bytes);
        av_free(bytes);
    }
    avformat_free_context(trial);
    av_log_set_level(log_level);
    return accepted;
}

} // namespace

bool can_hold(const AVOutputFormat &format, const AVStream &stream) {
    const AVCodecID codec = stream.codecpar->codec_id;
    // MPEG-TS has no list, and would wrap anything as private data that no player finds.
    const bool broadcast = codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_AC3 ||
                           codec == AV_CODEC_ID_EAC3 || codec == AV_CODEC_ID_MP3;
    const bool listed = avformat_query_codec(&format, codec, FF_COMPLIANCE_NORMAL) > 0 ||
                        (broadcast && format.name == std::string_view("mpegts"));
    return listed && accepts_header(format, stream);
}

void Muxer::Close::operator()(AVFormatContext *container) const {
    avio_closep(&container->pb);
    avformat_free_context(container);
}

Muxer::Muxer(const AVOutputFormat &format, const std::string &url, const std::string &name)
    : action_("cannot write " + name) {
    AVFormatContext *container = nullptr;
    check(avformat_alloc_output_context2(&container, &format, nullptr, url.c_str()), action_);
    container_.reset(container);
    if (is("yuv4mpegpipe")) // More than 8 bits is an extension of the format.
        container->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
}

void Muxer::copy_tags(const AVFormatContext &source) {
    copy_lasting_tags(source.metadata, &container_->metadata);
}

AVStream &Muxer::add_stream(const AVStream &source) {
    AVStream &stream = *allocated(avformat_new_stream(container_.get(), nullptr));
    copy_lasting_tags(source.metadata, &stream.metadata);
    stream.disposition = source.disposition;
    last_dts_.push_back(AV_NOPTS_VALUE);
    return stream;
}

void Muxer::open_encoder(AVCodecContext &encoder, video::Dictionary &options,
                         AVStream &stream) const {
    if (format().flags & AVFMT_GLOBALHEADER)
        encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    encoder.thread_count = 0;
    const std::string action = fmt::format("{} with the encoder {}", action_, encoder.codec->name);
    check(avcodec_open2(&encoder, nullptr, options.address()), action);
    check(avcodec_parameters_from_context(stream.codecpar, &encoder), action);
    stream.time_base = encoder.time_base;
}

void Muxer::start() {
    if (!(format().flags & AVFMT_NOFILE))
        check(avio_open(&container_->pb, container_->url, AVIO_FLAG_WRITE), action_);
    video::Dictionary options;
    options.set("update", "1"); // A picture's name is then no pattern.
    check(avformat_write_header(container_.get(), options.address()), action_);
    started_ = true;
    for (const video::Packet &packet : std::exchange(waiting_, {}))
        write_now(*packet);
}

void Muxer::write(video::Packet packet, AVRational time_base, const AVStream &stream) {
    packet->stream_index = stream.index;
    packet->time_base = time_base;
    packet->pos = -1;
    if (started_)
        write_now(*packet);
    else
        waiting_.push_back(std::move(packet));
}

void Muxer::finish() {
    check(av_write_trailer(container_.get()), action_);
    check(avio_closep(&container_->pb), action_);
}

void Muxer::write_now(AVPacket &packet) {
    const AVRational time_base = container_->streams[packet.stream_index]->time_base;
    av_packet_rescale_ts(&packet, packet.time_base, time_base);
    packet.time_base = time_base;

    // Muxers refuse a stream that stands still or goes back, as real recordings sometimes do.
    std::int64_t &last = last_dts_[packet.stream_index];
    if (packet.dts != AV_NOPTS_VALUE) {
        if (last != AV_NOPTS_VALUE && packet.dts <= last) {
            packet.dts = last + 1;
            packet.pts = std::max(packet.pts, packet.dts);
        }
        last = packet.dts;
    }
    check(av_interleaved_write_frame(container_.get(), &packet), action_);
}

} // namespace bw::cli
