// Leaves out and repeats the frames that ffmpeg would. Its libraries have no call for that: the
// filter fps rounds each time by itself, and so drops and repeats frames whose times merely jitter.
#include "cli/output/frame_clock.hpp"

#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace bw::cli {
namespace {

using namespace video;

// A frame that ends within this many frames of the next free tick is shown once, at that tick.
constexpr double kSlack = 1.1;
// From this fraction of a frame, a time is rounded up to the next tick.
constexpr double kRounding = 0.6;
// In seconds. A time that lies further ahead is damage.
constexpr double kLongestPause = 30 * 3600;
// The clock rate of MPEG-4 has 16 bits.
constexpr AVRational kFinestForMpeg4 = {1, 60000};

AVRational nearest_rate(AVRational rate, const AVCodec &codec) {
    if (const auto all = formats_of(codec).frame_rates; !all.empty()) {
        std::vector<AVRational> rates(all.begin(), all.end());
        if (codec.id == AV_CODEC_ID_MPEG1VIDEO) // It lists some slow rates that it then refuses.
            std::erase_if(rates, [](AVRational listed) { return av_q2d(listed) < 23; });
        rates.push_back({0, 0});
        return rates[av_find_nearest_q_idx(rate, rates.data())];
    }
    if (codec.id == AV_CODEC_ID_MPEG4)
        av_reduce(&rate.num, &rate.den, rate.num, rate.den, UINT16_MAX);
    return rate;
}

} // namespace

FrameClock::FrameClock(const AVFormatContext &input, Timing timing, const AVCodec &codec,
                       const Muxer &muxer, Sink sink)
    : input_time_base_(timing.time_base),
      frame_rate_(nearest_rate(timing.frame_rate, codec)),
      time_base_(av_inv_q(frame_rate_)),
      starts_at_zero_(input.nb_streams > 1),
      sink_(std::move(sink)) {
    // Older versions of FFmpeg do not flag MP4 and MOV, and pictures are numbered as in a dump.
    const bool has_times =
        (muxer.format().flags & AVFMT_VARIABLE_FPS) || muxer.is("mp4,mov,ipod,avi,image2");
    if (!has_times)
        sync_ = Sync::cfr;
    else if (muxer.is("avi") || !formats_of(codec).frame_rates.empty())
        sync_ = Sync::vfr;
    else if (codec.id == AV_CODEC_ID_MPEG4 && input_time_base_.den > kFinestForMpeg4.den)
        time_base_ = kFinestForMpeg4;
    else
        time_base_ = input_time_base_;
}

void FrameClock::place(Frame frame) {
    const double scale = av_q2d(input_time_base_) / av_q2d(time_base_);
    double start = static_cast<double>(frame->pts) * scale;
    const double length = std::min(static_cast<double>(duration_of(*frame)) * scale,
                                   kLongestPause / av_q2d(time_base_));
    const std::int64_t tick = av_rescale_q(frame->pts, input_time_base_, time_base_);
    if (taken_++ == 0)
        next_ = sync_ == Sync::cfr && starts_at_zero_ ? std::min(tick, next_) : tick;

    Repeats repeats{0, 1};
    std::int64_t duration = 1;
    if (sync_ == Sync::cfr) {
        if ((start - static_cast<double>(next_)) * av_q2d(time_base_) > kLongestPause)
            start = static_cast<double>(next_);
        repeats = count_repeats(start, start + length);
        pauses_[taken_ % pauses_.size()] = repeats.previous;
    } else if (sync_ == Sync::vfr && start + length <= static_cast<double>(next_) - kRounding) {
        repeats.own = 0;
    } else {
        next_ = std::max(next_, tick);
        duration = std::max<std::int64_t>(std::llrint(length), 1);
    }

    if (held_)
        show_held(repeats.previous);
    else
        repeats.own += repeats.previous;
    held_ = std::move(frame);
    held_was_shown_ = false;
    show_held(repeats.own, duration);
}

void FrameClock::finish() {
    // Where frames last longer than they say, the last one is taken to do so too.
    std::ranges::sort(pauses_);
    show_held(pauses_[1]);

    const std::int64_t dropped = taken_ - shown_;
    if (dropped > 0 || repeated_ > 0)
        say(dropped > 0 ? BW_LOG_WARNING : BW_LOG_INFO,
            fmt::format("the output has a fixed rate of {:.5g} frames/s, so it repeats {} and "
                        "leaves out {}",
                        av_q2d(frame_rate_), counted(repeated_, "frame"), dropped));
}

FrameClock::Repeats FrameClock::count_repeats(double start, double end) const {
    const double pause = start - static_cast<double>(next_);
    const double span = end - static_cast<double>(next_);
    if (std::abs(span) <= kSlack)
        return {0, 1};
    if (span < 0)
        return {0, 0};
    const std::int64_t previous = pause > kSlack ? std::llrint(pause - kRounding) : 0;
    return {previous, std::llrint(span) - previous};
}

void FrameClock::show_held(std::int64_t times, std::int64_t duration) {
    for (; times > 0 && !(held_was_shown_ && interrupted()); --times) {
        held_->pts = next_;
        next_ = av_sat_add64(next_, 1);
        set_duration(*held_, duration);
        sink_(*held_);
        ++(held_was_shown_ ? repeated_ : shown_);
        held_was_shown_ = true;
        av_frame_remove_side_data(held_.get(), AV_FRAME_DATA_A53_CC); // Captions must not repeat.
    }
}

} // namespace bw::cli
