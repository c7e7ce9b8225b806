// Carries one stream, other than the main video, from the input into the output.
#pragma once

#include "cli/output/muxer.hpp"

#include <memory>

namespace bw::cli {

class Track {
public:
    virtual ~Track() = default;

    virtual void write(video::Packet packet) = 0;
    virtual void flush() {}
};

// Encodes audio anew, in the container's usual codec and `slow` times as long, at its own pitch.
// Null if this FFmpeg cannot.
std::unique_ptr<Track> convert_audio(const AVStream &source, Muxer &muxer, double slow);

// Rewrites text subtitles in the container's form. Null if it has none, or they are pictures.
std::unique_ptr<Track> convert_subtitles(const AVStream &source, Muxer &muxer);

} // namespace bw::cli
