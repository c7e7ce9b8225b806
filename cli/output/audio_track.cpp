// Decodes, resamples and encodes audio that is slowed, or that a container cannot hold as it is.
#include "cli/output/track.hpp"

#include "cli/console.hpp"
#include "cli/video/filter_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace bw::cli {
namespace {

using namespace video;

// Many files state only how many channels they have.
void name_channels(AVChannelLayout &layout) {
    if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&layout, layout.nb_channels);
}

// An encoder whose rate, sample format and layout are as near as can be to those of `decoder`.
Codec make_encoder(const AVCodec &codec, const AVCodecContext &decoder) {
    Codec encoder(allocated(avcodec_alloc_context3(&codec)));
    const EncoderFormats formats = formats_of(codec);
    encoder->sample_fmt = formats.samples.empty() ? decoder.sample_fmt : formats.samples.front();

    const auto distance = [&](int rate) { return std::abs(rate - decoder.sample_rate); };
    encoder->sample_rate = formats.sample_rates.empty()
                               ? decoder.sample_rate
                               : std::ranges::min(formats.sample_rates, {}, distance);
    encoder->time_base = {1, encoder->sample_rate};

    const auto excess = [&](const AVChannelLayout &layout) {
        return std::abs(layout.nb_channels - decoder.ch_layout.nb_channels);
    };
    av_channel_layout_default(&encoder->ch_layout, decoder.ch_layout.nb_channels);
    if (!formats.layouts.empty())
        av_channel_layout_copy(&encoder->ch_layout,
                               &*std::ranges::min_element(formats.layouts, {}, excess));
    return encoder;
}

// Each filter ends in a comma. One atempo at most halves the speed, and keeps the start time.
std::string slowing_filters(double slow) {
    if (slow == 1)
        return "";
    const int stages = static_cast<int>(std::ceil(std::log2(slow)));
    std::string filters;
    for (int stage = 0; stage < stages; ++stage)
        filters += fmt::format("atempo={},", std::max(std::pow(slow, -1.0 / stages), 0.5));
    return filters + fmt::format("asetpts=PTS+STARTPTS*{},", slow - 1);
}

class ConvertedAudio final : public Track {
public:
    ConvertedAudio(Codec decoder, Codec encoder, Muxer &muxer, const AVStream &stream, double slow)
        : muxer_(muxer),
          stream_(stream),
          decoder_(std::move(decoder)),
          encoder_(std::move(encoder)),
          graph_(encoder_->time_base) {
        filters_ = fmt::format("aresample=async=1,{}aformat=f={}:r={}:cl='{}'",
                               slowing_filters(slow), av_get_sample_fmt_name(encoder_->sample_fmt),
                               encoder_->sample_rate, layout_name(encoder_->ch_layout));
        if (encoder_->frame_size > 0)
            filters_ += fmt::format(",asetnsamples={}", encoder_->frame_size);
    }

    void write(Packet packet) override {
        if (packet->size > 0)
            convert(packet.get());
    }

    void flush() override {
        convert(nullptr);
        graph_.flush();
        encode_ready_frames();
        encode(nullptr);
    }

private:
    // A packet that cannot be decoded leaves a gap, which the resampler fills.
    void convert(const AVPacket *packet) {
        avcodec_send_packet(decoder_.get(), packet);
        for (Frame frame = make_frame(); avcodec_receive_frame(decoder_.get(), frame.get()) >= 0;
             frame = make_frame()) {
            name_channels(frame->ch_layout);
            if (frame->pts != AV_NOPTS_VALUE)
                frame->pts = av_rescale_q(frame->pts, decoder_->pkt_timebase, encoder_->time_base);
            graph_.push(std::move(frame), filters_);
        }
        encode_ready_frames();
    }

    void encode_ready_frames() {
        while (const Frame frame = graph_.pull())
            encode(frame.get());
    }

    void encode(const AVFrame *frame) {
        for (Packet &packet : encoded(*encoder_, frame, muxer_.action()))
            muxer_.write(std::move(packet), encoder_->time_base, stream_);
    }

    Muxer &muxer_;
    const AVStream &stream_;
    Codec decoder_;
    Codec encoder_;
    FilterGraph graph_;
    std::string filters_;
};

} // namespace

std::unique_ptr<Track> convert_audio(const AVStream &source, Muxer &muxer, double slow) {
    const AVCodecID own = source.codecpar->codec_id;
    const AVCodec *codec = avcodec_find_encoder(muxer.format().audio_codec);
    if (!codec || !avcodec_find_decoder(own))
        return nullptr;
    Codec decoder = open_decoder(source);
    Codec encoder = make_encoder(*codec, *decoder);
    const AVStream *stream = muxer.add_if_held(source, *encoder);
    if (!stream)
        return nullptr;
    if (slow == 1)
        say(BW_LOG_INFO,
            fmt::format("converting {} audio to {}, since {} cannot hold it", avcodec_get_name(own),
                        avcodec_get_name(codec->id), muxer.format().name));
    return std::make_unique<ConvertedAudio>(std::move(decoder), std::move(encoder), muxer, *stream,
                                            slow);
}

} // namespace bw::cli
