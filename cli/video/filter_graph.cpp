// Builds and drives libavfilter graphs.
#include "cli/video/filter_graph.hpp"

extern "C" {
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

// The options of the source filter for frames like this one.
std::string describe(const AVFrame &frame, AVRational time_base) {
    const std::string clock = fmt::format("time_base={}/{}", time_base.num, time_base.den);
    if (is_audio(frame))
        return fmt::format("{}:sample_fmt={}:sample_rate={}:channel_layout='{}'", clock,
                           frame.format, frame.sample_rate, layout_name(frame.ch_layout));
    std::string text = fmt::format("{}:pix_fmt={}:video_size={}x{}:sar={}/{}", clock, frame.format,
                                   frame.width, frame.height, frame.sample_aspect_ratio.num,
                                   std::max(frame.sample_aspect_ratio.den, 1));
#if BW_FFMPEG_7_0
    text += fmt::format(":colorspace={}:range={}", int{frame.colorspace}, int{frame.color_range});
#endif
#if BW_FFMPEG_8_1
    text += fmt::format(":alpha_mode={}", int{frame.alpha_mode});
#endif
    return text;
}

} // namespace

std::string layout_name(const AVChannelLayout &layout) {
    std::array<char, 512> name{};
    av_channel_layout_describe(&layout, name.data(), name.size());
    return name.data();
}

void FilterGraph::push(Frame frame, const std::string &filters) {
    push({&frame, 1}, filters);
}

void FilterGraph::push(std::span<const Frame> frames, const std::string &filters) {
    const char *prefix = is_audio(*frames.front()) ? "a" : "";
    std::string sources;
    std::string links;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        sources +=
            fmt::format("{0}buffer@{1}={2}[{1}];", prefix, i, describe(*frames[i], time_base_));
        links += fmt::format("[{}]", i);
    }
    std::string description =
        fmt::format("{}{}{},{}buffersink@out", sources, links, filters, prefix);
    if (!graph_ || description != description_) {
        flush();
        description_ = std::move(description);
        build(frames.size(), prefix);
    }
    for (std::size_t i = 0; i < frames.size(); ++i)
        check(av_buffersrc_add_frame(sources_[i], frames[i].get()), kAction);
    collect();
}

void FilterGraph::flush() {
    if (!graph_)
        return;
    for (AVFilterContext *source : sources_)
        check(av_buffersrc_add_frame(source, nullptr), kAction);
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

void FilterGraph::build(std::size_t inputs, std::string_view prefix) {
    graph_.reset(allocated(avfilter_graph_alloc()));
    check(avfilter_graph_parse_ptr(graph_.get(), description_.c_str(), nullptr, nullptr, nullptr),
          kAction);
    check(avfilter_graph_config(graph_.get(), nullptr), kAction);
    const auto find = [&](const std::string &name) {
        return avfilter_graph_get_filter(graph_.get(), name.c_str());
    };
    sources_.clear();
    for (std::size_t i = 0; i < inputs; ++i)
        sources_.push_back(find(fmt::format("{}buffer@{}", prefix, i)));
    sink_ = find(fmt::format("{}buffersink@out", prefix));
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
