// Muxer on libavformat.
#include "cli/output/muxer.hpp"

#include "cli/output/metadata.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <algorithm>
#include <utility>

namespace bw::cli {
namespace {

using video::allocated;
using video::check;

// MPEG-TS and MPEG-PS have no lists, and would wrap anything as private data that no player finds.
constexpr const char *kTransportCodecs =
    "mpeg1video,mpeg2video,mpeg4,h264,hevc,vvc,mp2,mp3,aac,aac_latm,ac3,eac3,dts,truehd,opus,"
    "dvb_subtitle,dvb_teletext,arib_caption,timed_id3,klv,smpte_2038";
constexpr const char *kProgramCodecs = "mpeg1video,mpeg2video,mp2,mp3,ac3,dvd_subtitle";

video::Parameters make_parameters() {
    return video::Parameters(allocated(avcodec_parameters_alloc()));
}

bool has_cover(const AVFormatContext &container) {
    return std::ranges::any_of(std::span(container.streams, container.nb_streams),
                               [](const AVStream *stream) { return video::is_cover(*stream); });
}

// Phones write keys such as com.android.version, for which MP4 has a second form of tags. That form
// has no cover art.
bool needs_keyed_tags(const AVFormatContext &container) {
    return av_dict_get(container.metadata, "com.", nullptr, AV_DICT_IGNORE_SUFFIX) &&
           !has_cover(container);
}

// MP4's muxer would try to give the file's timecode to its cover too.
void move_timecode_to_video(AVFormatContext &container) {
    if (const AVDictionaryEntry *tag = av_dict_get(container.metadata, "timecode", nullptr, 0)) {
        av_dict_set(&container.streams[0]->metadata, "timecode", tag->value, 0);
        av_dict_set(&container.metadata, "timecode", nullptr, 0);
    }
}

} // namespace

void Muxer::Close::operator()(AVFormatContext *container) const {
    avio_closep(&container->pb);
    avformat_free_context(container);
}

Muxer::Muxer(const AVOutputFormat &format, const std::string &url, const std::string &name)
    : name_(name) {
    AVFormatContext *container = nullptr;
    check(avformat_alloc_output_context2(&container, &format, nullptr, url.c_str()), action());
    container_.reset(container);
    // For y4m of more than 8 bits, and for MP4's boxes on stereo and 360° video.
    container->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
}

bool Muxer::is(const char *format_names) const {
    return av_match_name(format().name, format_names) != 0;
}

void Muxer::copy_metadata(const AVFormatContext &source, double slow) {
    copy_lasting_tags(source.metadata, &container_->metadata);
    copy_chapters(source, *container_, slow);
}

AVStream &Muxer::add_stream(const AVStream &source) {
    AVStream &stream = *allocated(avformat_new_stream(container_.get(), nullptr));
    copy_lasting_tags(source.metadata, &stream.metadata);
    stream.disposition = source.disposition;
    last_dts_.push_back(AV_NOPTS_VALUE);
    return stream;
}

AVStream *Muxer::add_if_held(const AVStream &source, const AVCodecParameters &codec) {
    const video::Parameters ours = make_parameters();
    check(avcodec_parameters_copy(ours.get(), &codec), action());
    // A tag tells HEVC's two forms apart, and says what data is. Each container has its own tags.
    if (codec.codec_type == AVMEDIA_TYPE_AUDIO ||
        av_codec_get_id(format().codec_tag, codec.codec_tag) != codec.codec_id)
        ours->codec_tag = 0;
    if (!lists(*ours) || !accepts_header(source, *ours))
        return nullptr;
    AVStream &stream = add_stream(source);
    check(avcodec_parameters_copy(stream.codecpar, ours.get()), action());
    stream.time_base = source.time_base;
    stream.avg_frame_rate = source.avg_frame_rate;
    stream.sample_aspect_ratio = source.sample_aspect_ratio;
    if (video::is_cover(source))
        stream.disposition = AV_DISPOSITION_ATTACHED_PIC; // With any other, MP4 makes it a track.
    return &stream;
}

AVStream *Muxer::add_if_held(const AVStream &source, AVCodecContext &encoder) {
    const video::QuietLog quiet;
    video::Dictionary options;
    if (open_encoder(encoder, options) < 0)
        return nullptr;
    const video::Parameters codec = make_parameters();
    check(avcodec_parameters_from_context(codec.get(), &encoder), action());
    AVStream *stream = add_if_held(source, *codec);
    if (stream)
        stream->time_base = encoder.time_base;
    return stream;
}

int Muxer::open_encoder(AVCodecContext &encoder, video::Dictionary &options) const {
    if (format().flags & AVFMT_GLOBALHEADER)
        encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    encoder.thread_count = 0;
    return avcodec_open2(&encoder, nullptr, options.address());
}

void Muxer::start() {
    if (!(format().flags & AVFMT_NOFILE))
        check(avio_open(&container_->pb, container_->url, AVIO_FLAG_WRITE), action());
    video::Dictionary options;
    options.set("update", "1"); // A picture's name is then no pattern.
    if (needs_keyed_tags(*container_))
        options.set("movflags", "+use_metadata_tags");
    if (has_cover(*container_))
        move_timecode_to_video(*container_);
    check(avformat_write_header(container_.get(), options.address()), action());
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
    check(av_write_trailer(container_.get()), action());
    check(avio_closep(&container_->pb), action());
}

bool Muxer::lists(const AVCodecParameters &codec) const {
    if (format().audio_codec == AV_CODEC_ID_NONE) // A format for one picture or one bare video.
        return false;
    if (codec.codec_type == AVMEDIA_TYPE_VIDEO && is("flv")) // Players would mix the two.
        return false;
    if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT)
        return is("matroska");
    if (is("mpegts,mpeg,vob,dvd"))
        return av_match_name(avcodec_get_name(codec.codec_id),
                             is("mpegts") ? kTransportCodecs : kProgramCodecs) != 0;
    // Only its tag says what such data is, or how AVI is to frame such video.
    if (codec.codec_type == AVMEDIA_TYPE_DATA ||
        (codec.codec_type == AVMEDIA_TYPE_VIDEO && is("avi")))
        return codec.codec_tag != 0 && codec.codec_id != AV_CODEC_ID_NONE;
    return avformat_query_codec(&format(), codec.codec_id, FF_COMPLIANCE_NORMAL) > 0;
}

// Muxers' lists of codecs promise more than some accept, so this writes a header to memory.
bool Muxer::accepts_header(const AVStream &source, const AVCodecParameters &codec) const {
    const video::QuietLog quiet;
    const Muxer trial(format(), "", name_);
    AVFormatContext &container = *trial.container_;
    const auto add = [&](const AVStream &model, const AVCodecParameters &parameters) {
        AVStream &stream = *allocated(avformat_new_stream(&container, nullptr));
        check(avcodec_parameters_copy(stream.codecpar, &parameters), action());
        av_dict_copy(&stream.metadata, model.metadata, 0);
        stream.time_base = model.time_base;
        stream.avg_frame_rate = model.avg_frame_rate;
        stream.disposition = video::is_cover(model) ? AV_DISPOSITION_ATTACHED_PIC : 0;
    };
    for (const AVStream *stream : std::span(container_->streams, container_->nb_streams)) {
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_ATTACHMENT) // Large, and in no one's way.
            add(*stream, *stream->codecpar);
    }
    add(source, codec);

    check(avio_open_dyn_buf(&container.pb), action());
    const bool accepted = avformat_write_header(&container, nullptr) >= 0;
    std::uint8_t *bytes = nullptr;
    avio_close_dyn_buf(std::exchange(container.pb, nullptr), &bytes);
    av_free(bytes);
    return accepted;
}

void Muxer::write_now(AVPacket &packet) {
    const AVStream &stream = *container_->streams[packet.stream_index];
    const AVRational time_base = stream.time_base;
    av_packet_rescale_ts(&packet, packet.time_base, time_base);
    packet.time_base = time_base;

    // Muxers refuse a stream that stands still or goes back, as real recordings sometimes do.
    // Two subtitles may appear together.
    const int step = stream.codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE ? 0 : 1;
    std::int64_t &last = last_dts_[packet.stream_index];
    if (packet.dts != AV_NOPTS_VALUE) {
        if (last != AV_NOPTS_VALUE && packet.dts <= last) {
            packet.dts = av_sat_add64(last, step);
            packet.pts = std::max(packet.pts, packet.dts);
        }
        last = packet.dts;
    }
    check(av_interleaved_write_frame(container_.get(), &packet), action());
}

} // namespace bw::cli
