// Builds and drives libavfilter graphs.
#include "cli/video/filter_graph.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <fmt/core.h>

#include <array>

namespace bw::video {
namespace {

constexpr std::string_view kAction = "cannot convert a frame";

bool is_audio(const AVFrame &frame) {
    return frame.nb_samples > 0;
}

// The source filter for frames like this one.
std::string describe(const AVFrame &frame, AVRational time_base) {
    const std::string clock = fmt::format("time_base={}/{}", time_base.num, time_base.den);
    if (is_audio(frame))
        return fmt::format("abuffer@in={}:sample_fmt={}:sample_rate={}:channel_layout='{}'", clock,
                           frame.format, frame.sample_rate, layout_name(frame.ch_layout));
    std::string text = fmt::format(
        "buffer@in={}:pix_fmt={}:video_size={}x{}:sar={}/{}", clock, frame.format, frame.width,
        frame.height, frame.sample_aspect_ratio.num, std::max(frame.sample_aspect_ratio.den, 1));
#if LIBAVFILTER_VERSION_MAJOR >= 10
    text += fmt::format(":colorspace={}:range={}", int{frame.colorspace}, int{frame.color_range});
#endif
    return text;
}

} // namespace

std::string layout_name(const AVChannelLayout &layout) {
    std::array<char, 512> name{};
    av_channel_layout_describe(&layout, name.data(), name.size());
    return name.data();
}

void FilterGraph::FreeGraph::operator()(AVFilterGraph *graph) const {
    avfilter_graph_free(&graph);
}

void FilterGraph::push(Frame frame, const std::string &filters) {
    const char *prefix = is_audio(*frame) ? "a" : "";
    std::string description =
        fmt::format("{},{},{}buffersink@out", describe(*frame, time_base_), filters, prefix);
    if (!graph_ || description != description_) {
        flush();
        description_ = std::move(description);
        build(prefix);
    }
    check(av_buffersrc_add_frame(source_, frame.get()), kAction);
    collect();
}

void FilterGraph::flush() {
    if (!graph_)
        return;
    check(av_buffersrc_add_frame(source_, nullptr), kAction);
    collect();
    graph_.reset();
}

Frame FilterGraph::pull() {
    if (ready_.empty())
        return nullptr;
    Frame frame = std::move(ready_.front());
    ready_.pop_front();
    return frame;
}

void FilterGraph::build(const std::string &prefix) {
    graph_.reset(allocated(avfilter_graph_alloc()));
    check(avfilter_graph_parse_ptr(graph_.get(), description_.c_str(), nullptr, nullptr, nullptr),
          kAction);
    check(avfilter_graph_config(graph_.get(), nullptr), kAction);
    source_ = avfilter_graph_get_filter(graph_.get(), (prefix + "buffer@in").c_str());
    sink_ = avfilter_graph_get_filter(graph_.get(), (prefix + "buffersink@out").c_str());
}

void FilterGraph::collect() {
    for (Frame frame = make_frame(); received(av_buffersink_get_frame(sink_, frame.get()), kAction);
         frame = make_frame()) {
        if (frame->pts != AV_NOPTS_VALUE)
            frame->pts = av_rescale_q(frame->pts, av_buffersink_get_time_base(sink_), time_base_);
        ready_.push_back(std::move(frame));
    }
}

} // namespace bw::video
