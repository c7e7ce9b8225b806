// A chain of FFmpeg's filters with one output.
#pragma once

#include "cli/video/av.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
}

#include <deque>
#include <string>
#include <vector>

namespace bw::video {

// It takes video or audio. When the frames' format or the filters change, it drains the old chain
// and builds a new one, so nothing is lost.
class FilterGraph {
public:
    explicit FilterGraph(AVRational time_base) : time_base_(time_base) {}

    // `filters` is in the syntax of ffmpeg's -vf and -af.
    void push(Frame frame, const std::string &filters);
    // For filters that begin with several inputs: a frame for each.
    void push(std::span<const Frame> frames, const std::string &filters);
    // Makes the frames that the filters hold back ready.
    void flush();
    // The next frame that is ready, its times in the time base of those pushed; or null.
    Frame pull();

private:
    void build(std::size_t inputs, std::string_view prefix);
    void collect();

    AVRational time_base_;
    std::string description_;
    std::unique_ptr<AVFilterGraph, FreeBy<avfilter_graph_free>> graph_;
    std::vector<AVFilterContext *> sources_;
    AVFilterContext *sink_ = nullptr;
    std::deque<Frame> ready_;
};

// Such as "5.1" or "stereo".
std::string layout_name(const AVChannelLayout &layout);

} // namespace bw::video
