// Encodes frames into a stream that keeps the input's shape, rotation and colours.
#pragma once

#include "cli/output/frame_clock.hpp"
#include "cli/output/muxer.hpp"
#include "cli/video/orientation.hpp"
#include "cli/video/reader.hpp"

#include <map>
#include <string>

namespace bw::cli {

class VideoTrack {
public:
    VideoTrack(const video::Reader &source, Timing timing, const AVCodec &codec,
               std::string options, Muxer &muxer);

    VideoTrack(const VideoTrack &) = delete;
    VideoTrack &operator=(const VideoTrack &) = delete;

    // Describes the stream. The first frame settles the size and format, and later ones are scaled.
    void open(const AVFrame &first);
    // Takes an upright frame, whose times are in the time base of `timing`.
    void write(video::Frame frame);
    void flush();

private:
    void warn_of_lost_alpha(const AVFrame &frame);
    void keep_side_data();
    void encode_ready_frames();
    void encode(const AVFrame *frame);

    const AVStream &source_;
    std::string options_;
    Muxer &muxer_;
    AVStream &stream_;
    video::Codec encoder_;
    video::FilterGraph graph_;
    FrameClock clock_;
    bool keeps_rotation_;
    video::Orientation to_stored_;
    // By pts. Not every encoder passes a frame's duration on, and the last frame needs it.
    std::map<std::int64_t, std::int64_t> durations_;
    bool told_of_alpha_ = false;
};

} // namespace bw::cli
