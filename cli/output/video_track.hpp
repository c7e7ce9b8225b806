// Encodes frames into a stream that keeps the input's timing, shape, rotation and colours.
#pragma once

#include "cli/output/muxer.hpp"
#include "cli/video/orientation.hpp"
#include "cli/video/reader.hpp"

#include <map>
#include <string>

namespace bw::cli {

// The first frame settles the size and format, and starts the muxer; later ones are scaled to it.
class VideoTrack {
public:
    // Empty `options` means ours for that encoder.
    VideoTrack(const video::Reader &source, const AVCodec &codec, std::string options,
               Muxer &muxer);

    // Takes a frame as the reader gave it.
    void write(video::Frame frame);
    void flush();

private:
    void open(const AVFrame &first);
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
    video::Orientation to_stored_;
    // By pts. Not every encoder passes a frame's duration on, and the last frame needs it.
    std::map<std::int64_t, std::int64_t> durations_;
    std::int64_t last_pts_ = AV_NOPTS_VALUE;
    bool told_of_alpha_ = false;
};

} // namespace bw::cli
