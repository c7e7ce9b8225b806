// Tells a photo from the JPEG pictures that follow it in its file: a gain map, a preview, the other
// eye's view. FFmpeg takes those for further frames unless it goes by the file's extension.
#pragma once

#include "cli/video/av.hpp"

#include <deque>

namespace bw::video {

constexpr const char *kJpegExtensions = "jpg,jpeg,jpe,jfif,mpo"; // For av_match_ext().

class AppendedPictures {
public:
    explicit AppendedPictures(const AVFormatContext &container);

    // Takes each packet in turn. Returns whether it belongs to the photo before it.
    bool includes(const AVPacket &packet);

private:
    bool is_bare_jpeg_;
    bool is_one_photo_;
    bool has_begun_ = false;
    std::deque<std::size_t> listed_sizes_; // Of those still to come, in bytes.
};

} // namespace bw::video
