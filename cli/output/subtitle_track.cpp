// Decodes and encodes again each cue of subtitles that a container cannot hold as they are.
#include "cli/output/track.hpp"

#include "cli/console.hpp"
#include "cli/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace bw::cli {
namespace {

using namespace video;

constexpr int kLongestCueBytes = 1 << 20;

bool is_text(AVCodecID codec) {
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec);
    return descriptor && (descriptor->props & AV_CODEC_PROP_TEXT_SUB);
}

class ConvertedSubtitles final : public Track {
public:
    ConvertedSubtitles(const AVStream &source, Codec decoder, Codec encoder, Muxer &muxer,
                       const AVStream &stream)
        : source_(source),
          decoder_(std::move(decoder)),
          encoder_(std::move(encoder)),
          muxer_(muxer),
          stream_(stream) {}

    void write(Packet packet) override {
        AVSubtitle cue{};
        const std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> owner(&cue, avsubtitle_free);
        int decoded = 0;
        int size =
            std::min(avcodec_decode_subtitle2(decoder_.get(), &cue, &decoded, packet.get()), 0);
        if (decoded && cue.num_rects > 0) // An empty cue only ends the one before it.
            size = avcodec_encode_subtitle(encoder_.get(), bytes_.data(), kLongestCueBytes, &cue);
        lost_ += size < 0 ? 1 : 0;
        if (size <= 0)
            return;

        Packet converted = make_packet();
        check(av_new_packet(converted.get(), size), muxer_.action());
        std::copy_n(bytes_.begin(), size, converted->data);
        converted->pts = converted->dts = packet->pts;
        converted->duration = packet->duration;
        muxer_.write(std::move(converted), source_.time_base, stream_);
    }

    void flush() override {
        if (lost_ > 0)
            say(BW_LOG_WARNING, fmt::format("{} of stream {} could not be converted",
                                            counted(lost_, "subtitle"), source_.index));
    }

private:
    const AVStream &source_;
    Codec decoder_;
    Codec encoder_;
    Muxer &muxer_;
    const AVStream &stream_;
    std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(kLongestCueBytes);
    std::int64_t lost_ = 0;
};

} // namespace

std::unique_ptr<Track> convert_subtitles(const AVStream &source, Muxer &muxer) {
    // MP4 and MOV name no usual codec.
    const AVCodecID usual = muxer.format().subtitle_codec;
    const AVCodec *codec = avcodec_find_encoder(is_text(usual) ? usual : AV_CODEC_ID_MOV_TEXT);
    const AVCodecID own = source.codecpar->codec_id;
    // Broadcast captions are text too, but their cues do not follow their packets.
    if (!codec || !is_text(own) || own == AV_CODEC_ID_EIA_608 || !avcodec_find_decoder(own))
        return nullptr;

    Codec decoder = open_decoder(source);
    Codec encoder(allocated(avcodec_alloc_context3(codec)));
    encoder->time_base = source.time_base;
    if (decoder->subtitle_header) { // The styles, as a string.
        encoder->subtitle_header_size = decoder->subtitle_header_size;
        encoder->subtitle_header =
            static_cast<std::uint8_t *>(allocated(av_mallocz(decoder->subtitle_header_size + 1)));
        std::copy_n(decoder->subtitle_header, decoder->subtitle_header_size,
                    encoder->subtitle_header);
    }
    const AVStream *stream = muxer.add_if_held(source, *encoder);
    if (!stream)
        return nullptr;
    return std::make_unique<ConvertedSubtitles>(source, std::move(decoder), std::move(encoder),
                                                muxer, *stream);
}

} // namespace bw::cli
