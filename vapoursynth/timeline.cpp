#include "vapoursynth/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <ranges>
#include <stdexcept>

namespace bw::vs {
namespace {

using Wide = __int128;

// A frame of any common rate lasts a whole number of these ticks.
constexpr int32_t kTicksInSecond = 705'600'000;
constexpr int64_t kLastTick = int64_t{1} << 62;
constexpr int kUnknownLength = INT_MAX / 16;
constexpr int kMostReadAtOnce = 8;

// Scripts turn a float into a rate such as 2397602398/100000000, which the library has no room for.
bw_rational period_of(const VSVideoInfo &clip) {
    const int64_t divisor = std::max(clip.fpsNum, clip.fpsDen) / (int64_t{INT32_MAX} + 1) + 1;
    const auto reduced = [&](int64_t term) {
        return static_cast<int32_t>(std::max<int64_t>(term / divisor, 1));
    };
    return {reduced(clip.fpsDen), reduced(clip.fpsNum)};
}

// 0 if it is unknown.
Wide duration_of(const Frame &frame) {
    const int64_t num = frame.integer("_DurationNum").value_or(0);
    const int64_t den = frame.integer("_DurationDen").value_or(0);
    return num > 0 && den > 0 ? (Wide{num} * kTicksInSecond + den / 2) / den : 0;
}

} // namespace

Timeline::Timeline(const VSVideoInfo &clip, bw_rational rate)
    : frame_count_(clip.numFrames),
      has_rate_(clip.fpsNum > 0),
      time_base_(has_rate_ ? period_of(clip) : bw_rational{1, kTicksInSecond}),
      rate_(rate) {}

// The library takes a frame to begin with a result that is less than half of a fine tick earlier.
int64_t Timeline::time_of(int64_t result) const {
    const Wide tick = Wide{time_base_.num} * rate_.num;
    const Wide time =
        (Wide{result} * rate_.den * time_base_.den + (has_rate_ ? 0 : (tick - 1) / 2));
    return static_cast<int64_t>(std::min<Wide>(time / tick, kLastTick));
}

int64_t Timeline::start_of(int64_t frame) const {
    return has_rate_ ? frame : starts_.at(frame);
}

int64_t Timeline::results_before(int64_t time) const {
    const auto results = std::views::iota(int64_t{0}, int64_t{INT_MAX});
    const auto is_before = [&](int64_t result) { return time_of(result) < time; };
    return std::ranges::partition_point(results, is_before) - results.begin();
}

int Timeline::result_count() const {
    return has_rate_ ? static_cast<int>(results_before(frame_count_)) : kUnknownLength;
}

std::optional<int> Timeline::source_of(int result) const {
    const int64_t time = time_of(result);
    if (has_rate_)
        return static_cast<int>(time);
    const std::scoped_lock lock(mutex_);
    if (time >= starts_.back())
        return std::nullopt;
    return static_cast<int>(std::ranges::upper_bound(starts_, time) - starts_.begin() - 1);
}

bool Timeline::falls_on(int64_t result, int frame) const {
    const std::scoped_lock lock(mutex_);
    return result >= 0 && time_of(result) >= start_of(frame) &&
           time_of(result) < start_of(frame + 1);
}

void Timeline::stamp(bw_frame &frame) const {
    const std::scoped_lock lock(mutex_);
    frame.pts = start_of(frame.source);
    frame.duration = start_of(frame.source + 1) - frame.pts;
    frame.time_base = time_base_;
}

Range Timeline::unread_towards(int result) const {
    const std::scoped_lock lock(mutex_);
    const int next = static_cast<int>(starts_.size()) - 1;
    const int64_t gap = time_of(result) - starts_.back();
    if (next == frame_count_ && gap >= 0)
        throw std::runtime_error(
            fmt::format("frame {} is past the end. The clip has no frame rate, so its length was "
                        "not known in advance; trim the result to {} frames",
                        result, results_before(starts_.back())));
    // As many as the mean duration suggests, since a live source makes us wait for any more.
    const int64_t more = next == 0 ? 0 : gap / (starts_.back() / next);
    const int64_t last = next + std::clamp<int64_t>(more, 0, kMostReadAtOnce - 1);
    return {std::min(next, frame_count_ - 1),
            static_cast<int>(std::min<int64_t>(last, frame_count_ - 1))};
}

void Timeline::read(Range range, std::span<const Frame> frames) {
    if (has_rate_)
        return;
    const std::scoped_lock lock(mutex_);
    for (int next = static_cast<int>(starts_.size()) - 1; next <= range.last; ++next) {
        Wide duration = duration_of(frames[next - range.first]);
        if (duration == 0 && next == 0)
            throw std::runtime_error("the clip has no frame rate, and its first frame has no "
                                     "duration; give it a rate with std.AssumeFPS");
        if (duration == 0) // As the library does.
            duration = starts_[next] - starts_[next - 1];
        starts_.push_back(
            static_cast<int64_t>(std::min<Wide>(starts_[next] + duration, kLastTick)));
    }
}

} // namespace bw::vs
