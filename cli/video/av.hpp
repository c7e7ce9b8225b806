// FFmpeg's libraries for C++: owners, errors, frames as images, and what differs from
// version 5.1 to 9.0.
#pragma once

#include <blockwarp/image.h>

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

#define BW_FFMPEG_6_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))
#define BW_FFMPEG_7_0 (LIBAVCODEC_VERSION_MAJOR >= 61)
#define BW_FFMPEG_7_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100))
#define BW_FFMPEG_8_0 (LIBAVCODEC_VERSION_MAJOR >= 62)
#define BW_FFMPEG_8_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(62, 28, 100))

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
using Parameters = std::unique_ptr<AVCodecParameters, FreeBy<avcodec_parameters_free>>;
using Input = std::unique_ptr<AVFormatContext, FreeBy<avformat_close_input>>;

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

inline bool has_alpha(int format) {
    return (av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format))->flags &
            AV_PIX_FMT_FLAG_ALPHA) != 0;
}

inline bool is_cover(const AVStream &stream) {
    return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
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

// Silences FFmpeg while it lives, for calls that may well fail.
class QuietLog {
public:
    QuietLog() { av_log_set_level(AV_LOG_QUIET); }
    QuietLog(const QuietLog &) = delete;
    QuietLog &operator=(const QuietLog &) = delete;
    ~QuietLog() { av_log_set_level(level_); }

private:
    int level_ = av_log_get_level();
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

// The pixel formats that image_of() takes, joined by '|' as the filter `format` wants them.
std::string image_formats();

// A view of the frame's pixels. Throws for any other format.
bw_image image_of(const AVFrame &frame);

// In the frame's time base; 0 if unknown.
std::int64_t duration_of(const AVFrame &frame);
void set_duration(AVFrame &frame, std::int64_t duration);

// AV_FIELD_PROGRESSIVE, or for top and bottom field first AV_FIELD_TB and AV_FIELD_BT.
AVFieldOrder field_order_of(const AVFrame &frame);
void mark_interlaced(AVFrame &frame, bool top_first);

// Removes the matrix, the primaries and the transfer function. FFmpeg's scaler refuses the rarer
// ones even where they play no part, as in a change of size.
void forget_colours(AVFrame &frame);

// Empty if the stream has none of that type.
std::span<const std::uint8_t> side_data(const AVStream &stream, AVPacketSideDataType type);
void add_side_data(AVStream &stream, AVPacketSideDataType type, std::span<const std::uint8_t> data);
// Replaces any of that type.
void set_side_data(AVFrame &frame, AVFrameSideDataType type, std::span<const std::uint8_t> data);

// A profile for CMYK, say, does not describe the RGB that was made of it.
bool profile_fits(std::span<const std::uint8_t> icc_profile, AVPixelFormat format);

// What an encoder takes. Each is empty if it takes anything.
struct EncoderFormats {
    std::span<const AVPixelFormat> pixels;
    std::span<const AVRational> frame_rates;
    std::span<const AVSampleFormat> samples;
    std::span<const int> sample_rates;
    std::span<const AVChannelLayout> layouts;
    bool wants_premultiplied = false;
};

EncoderFormats formats_of(const AVCodec &encoder);

// A factor of slow motion as a fraction, and a time multiplied by it. An unknown time stays so.
AVRational slow_fraction(double slow);
std::int64_t slowed(std::int64_t time, double slow);

} // namespace bw::video
