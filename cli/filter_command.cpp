// Feeds a clip to a filter, and its results to the output. A picture is a clip of one frame.
#include "cli/commands.hpp"

#include "cli/clip_run.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>
#include <blockwarp/libav.h>

#include <fmt/core.h>

#include <map>

namespace bw::cli {
namespace {

// Only for wording: oil paint is also for photos.
bool paints(const bw_filter_info &filter) {
    return filter.name == std::string_view("oilpaint");
}

// Keeps the properties of the frames that were sent, such as colour tags, for their results.
class Sources {
public:
    void add(const AVFrame &frame) {
        AVFrame &kept = *(frames_[count_++] = video::make_frame());
        kept.format = frame.format;
        video::check(av_frame_copy_props(&kept, &frame), kAction);
    }

    video::Frame wrap(blockwarp::Frame result) {
        // No later result has an earlier source.
        frames_.erase(frames_.begin(), frames_.find(result->source));
        AVFrame *source = frames_.at(result->source).get();
        video::Frame frame = video::make_frame();
        video::check(bw_av_wrap(frame.get(), result.release(), source), kAction);
        av_frame_remove_side_data(source, AV_FRAME_DATA_A53_CC); // Captions must not repeat.
        return frame;
    }

private:
    static constexpr std::string_view kAction = "cannot copy a frame's properties";

    std::map<std::int64_t, video::Frame> frames_; // By number, and without their pixels.
    std::int64_t count_ = 0;
};

} // namespace

std::string example_of(const bw_filter_info &filter) {
    return fmt::format("blockwarp {} {}", filter.name,
                       paints(filter) ? "photo.jpg --radius 8 -o painting.png"
                                      : "clip.mp4 -o out.mp4");
}

void run_filter(const bw_filter_info &filter, const ClipSettings &settings) {
    if (settings.output.path.empty())
        throw UsageError(fmt::format("-o is required: it names the {} (see --help)",
                                     paints(filter) ? "painting" : "result"));
    checked_string(&filter, settings.options);
    ClipRun run(settings.input, settings.output, /*to_filter=*/true);
    EngineOptions given = settings.options;
    if (const AVRational rate = run.reader().frame_rate(); settings.output.slow)
        given.emplace("fps", fmt::format("{}/{}", rate.num, rate.den));
    const std::string options = checked_string(&filter, given);
    const double slow = settings.output.slow.value_or(1);
    const AVRational time_base = av_mul_q(run.reader().time_base(), video::slow_fraction(slow));
    bw_filter_timing timing{.size = sizeof timing};
    blockwarp::check(bw_filter_describe(filter.name, options.c_str(), &timing));
    const bool sets_rate = timing.rate.num > 0;
    const bw_host host = interruptible(console_host());
    const blockwarp::Filter engine(filter.name, options, &host);

    Sources sources;
    std::int64_t latest_pts = AV_NOPTS_VALUE, left_out = 0;
    const auto send = [&](video::Frame frame) {
        if (sets_rate && frame->pts <= latest_pts) { // Such a filter needs times that rise.
            ++left_out;
            return;
        }
        latest_pts = frame->pts;
        const bw_image image = video::image_of(*frame);
        engine.send(bw_av_frame(frame.get(), &image, time_base));
        sources.add(*frame);
    };
    const auto take = [&](blockwarp::Frame result) {
        video::Frame frame = sources.wrap(std::move(result));
        const double time = static_cast<double>(frame->pts) * av_q2d(frame->time_base);
        run.deliver(std::move(frame), time / slow);
    };

    run.start(sets_rate ? std::optional(av_make_q(timing.rate.num, timing.rate.den))
                        : std::nullopt);
    run.feed(engine, send, take);
    if (left_out > 0)
        say(BW_LOG_WARNING, fmt::format("the input's times stand still or go back, so {} leaves "
                                        "out {}",
                                        filter.name, counted(left_out, "frame")));
    run.finish();
    run.summarise(fmt::format("on {}", engine.device_info().name));
}

} // namespace bw::cli
