// Carries one stream, other than the main video, from the input into the output.
#pragma once

#include "cli/video/av.hpp"

namespace bw::cli {

class Track {
public:
    Track() = default;
    Track(const Track &) = delete;
    Track &operator=(const Track &) = delete;
    virtual ~Track() = default;

    virtual void write(video::Packet packet) = 0;
    virtual void flush() {}
};

} // namespace bw::cli
