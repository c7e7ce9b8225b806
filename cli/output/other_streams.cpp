// Finds each stream its way into the container, and names those that have none.
#include "cli/output/other_streams.hpp"

#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace bw::cli {
namespace {

using namespace video;

class CopiedTrack final : public Track {
public:
    CopiedTrack(const AVStream &source, Muxer &muxer, const AVStream &stream)
        : source_(source), muxer_(muxer), stream_(stream) {}

    void write(Packet packet) override {
        // Most containers need a time, which AVI's video and a drone's telemetry do not state.
        if (packet->pts == AV_NOPTS_VALUE && packet->dts == AV_NOPTS_VALUE)
            packet->dts = next_time_;
        if (packet->pts == AV_NOPTS_VALUE)
            packet->pts = packet->dts;
        next_time_ = av_sat_add64(packet->pts, packet->duration);
        muxer_.write(std::move(packet), source_.time_base, stream_);
    }

private:
    const AVStream &source_;
    Muxer &muxer_;
    const AVStream &stream_;
    std::int64_t next_time_ = 0;
};

std::unique_ptr<Track> copy(const AVStream &source, Muxer &muxer) {
    AVStream *stream = muxer.add_if_held(source, *source.codecpar);
    if (!stream)
        return nullptr;
    if (const auto matrix = side_data(source, AV_PKT_DATA_DISPLAYMATRIX); !matrix.empty())
        add_side_data(*stream, AV_PKT_DATA_DISPLAYMATRIX, matrix); // Before 6.1 it is not copied.
    return std::make_unique<CopiedTrack>(source, muxer, *stream);
}

// Matroska's cover is an attached file.
void attach(const AVStream &cover, Muxer &muxer) {
    AVStream &stream = muxer.add_stream(cover);
    AVCodecParameters &file = *stream.codecpar;
    file.codec_type = AVMEDIA_TYPE_ATTACHMENT;
    file.codec_id = cover.codecpar->codec_id;
    file.extradata_size = cover.attached_pic.size;
    file.extradata = static_cast<std::uint8_t *>(
        allocated(av_mallocz(cover.attached_pic.size + AV_INPUT_BUFFER_PADDING_SIZE)));
    std::copy_n(cover.attached_pic.data, cover.attached_pic.size, file.extradata);
    const char *extension =
        file.codec_id == AV_CODEC_ID_MJPEG ? "jpg" : avcodec_get_name(file.codec_id);
    av_dict_set(&stream.metadata, "filename", fmt::format("cover.{}", extension).c_str(),
                AV_DICT_DONT_OVERWRITE);
}

// QuickTime's tracks of chapters and timecode, which FFmpeg reads as chapters and as a tag.
bool is_metadata(const AVStream &stream, const Muxer &muxer) {
    return stream.discard == AVDISCARD_ALL ||
           (stream.codecpar->codec_tag == MKTAG('t', 'm', 'c', 'd') &&
            muxer.is("mp4,mov,matroska,webm,mxf"));
}

// Nothing if the stream is left out; null if it is kept without its packets.
std::optional<std::unique_ptr<Track>> carry(const AVStream &source, Muxer &muxer, double slow) {
    if (is_metadata(source, muxer))
        return nullptr;
    if (is_cover(source) && muxer.is("matroska") && source.attached_pic.size > 0) {
        attach(source, muxer);
        return nullptr;
    }
    const AVCodecParameters &codec = *source.codecpar;
    // Elsewhere a cover would become a video of one frame, and so would each tile of a gain map.
    if ((is_cover(source) && !muxer.is("mp4,ipod")) ||
        (codec.codec_type == AVMEDIA_TYPE_VIDEO && (source.disposition & AV_DISPOSITION_DEPENDENT)))
        return std::nullopt;
    // Broadcasts announce streams that never carry a packet.
    if (codec.codec_type == AVMEDIA_TYPE_AUDIO &&
        (codec.sample_rate <= 0 || codec.ch_layout.nb_channels <= 0))
        return std::nullopt;

    std::unique_ptr<Track> track =
        slow != 1 && codec.codec_type == AVMEDIA_TYPE_AUDIO ? nullptr : copy(source, muxer);
    if (track)
        return track;
    if (codec.codec_type == AVMEDIA_TYPE_AUDIO)
        track = convert_audio(source, muxer, slow);
    if (codec.codec_type == AVMEDIA_TYPE_SUBTITLE)
        track = convert_subtitles(source, muxer);
    return track ? std::optional(std::move(track)) : std::nullopt;
}

// Such as "aac audio".
std::string kind_of(const AVStream &stream) {
    const AVCodecParameters &codec = *stream.codecpar;
    const char *type = is_cover(stream) ? "cover art" : av_get_media_type_string(codec.codec_type);
    std::string kind = type ? type : "content";
    if (codec.codec_id != AV_CODEC_ID_NONE)
        kind = fmt::format("{} {}", avcodec_get_name(codec.codec_id), kind);
    return kind;
}

} // namespace

OtherStreams::OtherStreams(Reader &source, Muxer &muxer, double slow)
    : source_(source), muxer_(muxer), slow_(slow) {
    source.forward_packets([this](Packet packet) { write(std::move(packet)); });
}

OtherStreams::~OtherStreams() {
    source_.forward_packets(nullptr);
}

void OtherStreams::add_to_muxer() {
    const AVFormatContext &input = source_.input().container();
    std::map<std::string, std::vector<int>> left_out;
    for (const AVStream *stream : std::span(input.streams, input.nb_streams)) {
        if (source_.input().video().includes(stream->index))
            continue;
        std::optional<std::unique_ptr<Track>> track = carry(*stream, muxer_, slow_);
        tracks_[stream->index] = track ? std::move(*track) : nullptr;
        if (!track)
            left_out[kind_of(*stream)].push_back(stream->index);
    }
    for (const auto &[kind, indices] : left_out)
        say(BW_LOG_WARNING,
            fmt::format("the {} of stream{} {} is left out: FFmpeg cannot store it in {}", kind,
                        indices.size() > 1 ? "s" : "", fmt::join(indices, ", "), muxer_.name()));

    added_ = true;
    for (Packet &packet : std::exchange(early_packets_, {}))
        write(std::move(packet));
}

void OtherStreams::flush() {
    for (const auto &[index, track] : tracks_) {
        if (track)
            track->flush();
    }
}

void OtherStreams::write(Packet packet) {
    if (!added_) {
        early_packets_.push_back(std::move(packet));
        return;
    }
    const auto [entry, is_new] = tracks_.try_emplace(packet->stream_index);
    if (is_new)
        say(BW_LOG_WARNING,
            fmt::format("the {} of stream {} is left out: it begins after the output has begun",
                        kind_of(*source_.input().container().streams[entry->first]), entry->first));
    // Audio is stretched once it has been decoded.
    if (source_.input().container().streams[entry->first]->codecpar->codec_type !=
        AVMEDIA_TYPE_AUDIO)
        for (std::int64_t *time : {&packet->pts, &packet->dts, &packet->duration})
            *time = slowed(*time, slow_);
    if (entry->second)
        entry->second->write(std::move(packet));
}

} // namespace bw::cli
