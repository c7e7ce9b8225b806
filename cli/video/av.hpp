// FFmpeg's libraries for C++: owners, errors, and what differs from version 5.1 to 9.0.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bw::video {

template <auto Free>
struct FreeBy {
    template <typename T>
    void operator()(T *object) const {
        Free(&object);
    }
};

using Frame = std::unique_ptr<AVFrame, FreeBy<av_frame_free>>;
using Packet = std::unique_ptr<AVPacket, FreeBy<av_packet_free>>;
using Codec = std::unique_ptr<AVCodecContext, FreeBy<avcodec_free_context>>;

template <typename T>
T *allocated(T *object) {
    if (!object)
        throw std::bad_alloc();
    return object;
}

inline Frame make_frame() {
    return Frame(allocated(av_frame_alloc()));
}

inline Packet make_packet() {
    return Packet(allocated(av_packet_alloc()));
}

inline const AVPixFmtDescriptor &descriptor_of(const AVFrame &frame) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

// Options to open something with. FFmpeg removes those that it takes.
class Dictionary {
public:
    Dictionary() = default;
    Dictionary(const Dictionary &) = delete;
    Dictionary &operator=(const Dictionary &) = delete;
    ~Dictionary() { av_dict_free(&entries_); }

    void set(const char *key, const std::string &value) {
        av_dict_set(&entries_, key, value.c_str(), 0);
    }
    AVDictionary **address() { return &entries_; }

private:
    AVDictionary *entries_ = nullptr;
};

// Throws std::runtime_error, as "`action`: FFmpeg's reason", if `status` is negative.
void check(int status, std::string_view action);

// Like check(), for the calls that hand out frames or packets: false if there is none for now.
bool received(int status, std::string_view action);

// Throws if this FFmpeg has no decoder for the stream. `ours` takes gpu_jpeg, on the CPU, where
// this FFmpeg has it.
Codec open_decoder(const AVStream &stream, bool ours = false);

// The packets that are ready after `frame`, or after null all that are left.
std::vector<Packet> encoded(AVCodecContext &encoder, const AVFrame *frame, std::string_view action);

// In the frame's time base; 0 if unknown.
std::int64_t duration_of(const AVFrame &frame);
void set_duration(AVFrame &frame, std::int64_t duration);

// Empty if the stream has none of that type.
std::span<const std::uint8_t> side_data(const AVStream &stream, AVPacketSideDataType type);
void add_side_data(AVStream &stream, AVPacketSideDataType type, std::span<const std::uint8_t> data);

// A profile for CMYK, say, does not describe the RGB that was made of it.
bool profile_fits(std::span<const std::uint8_t> icc_profile, AVPixelFormat format);

// What an encoder takes. Each is empty if it takes anything.
struct EncoderFormats {
    std::span<const AVPixelFormat> pixels;
    std::span<const AVSampleFormat> samples;
    std::span<const int> sample_rates;
    std::span<const AVChannelLayout> layouts;
};

EncoderFormats formats_of(const AVCodec &encoder);

} // namespace bw::video
