#include "vapoursynth/filter.hpp"

#include "vapoursynth/floats.hpp"
#include "vapoursynth/image.hpp"
#include "vapoursynth/scene_detect.hpp"
#include "vapoursynth/timeline.hpp"

#include <blockwarp/blockwarp.hpp>

#include <algorithm>
#include <numeric>

namespace bw::vs {
namespace {

bool is_marked_cut(const Frame &before, const Frame &after) {
    return before.integer(kLastOfShot).value_or(0) != 0 ||
           after.integer(kFirstOfShot).value_or(0) != 0;
}

// Those of `frames` that no marked cut parts from frames[current].
Range shot_around(std::span<const Frame> frames, int current) {
    Range shot{current, current};
    while (shot.first > 0 && !is_marked_cut(frames[shot.first - 1], frames[shot.first]))
        --shot.first;
    while (shot.last + 1 < std::ssize(frames) &&
           !is_marked_cut(frames[shot.last], frames[shot.last + 1]))
        ++shot.last;
    return shot;
}

// "denoise.sigma" becomes the property blockwarp_denoise_sigma.
void add_measures(Frame &frame, const bw_frame &result) {
    for (std::size_t i = 0; i < result.measure_count; ++i) {
        std::string key = std::string("blockwarp_") + result.measure_names[i];
        std::ranges::replace(key, '.', '_');
        frame.set_real(key.c_str(), result.measures[i]);
    }
}

class FilterNode final : public Node {
public:
    FilterNode(const Clip &clip, const bw_filter_info &filter, const std::string &options,
               const bw_filter_timing &timing)
        : clip_(clip),
          host_(clip_.host()),
          filter_(filter.name, options, &host_),
          timing_(timing),
          only_corrects_(filter.only_corrects != 0),
          info_(clip.info()) {
        if (timing.rate.num == 0)
            return;
        const int32_t common = std::gcd(timing.rate.num, timing.rate.den);
        info_.fpsNum = timing.rate.num / common;
        info_.fpsDen = timing.rate.den / common;
        timeline_ = std::make_unique<Timeline>(clip.info(), timing.rate);
        info_.numFrames = timeline_->result_count();
    }

    [[nodiscard]] const VSVideoInfo &info() const { return info_; }

    [[nodiscard]] Range needs(int number) const override {
        const std::optional<int> source = source_of(number);
        return source ? window_of(*source) : timeline_->unread_towards(number);
    }

    std::optional<Frame> make(int number, Range range, std::span<const Frame> frames) override {
        if (timeline_)
            timeline_->read(range, frames);
        const std::optional<int> source = source_of(number);
        if (!source || window_of(*source) != range)
            return std::nullopt;

        const int current = *source - range.first;
        const Range shot = shot_around(frames, current);
        const blockwarp::Frame result =
            render(number, range.first + shot.first,
                   frames.subspan(shot.first, shot.last - shot.first + 1));
        const Canvas canvas(frames[current]);
        blockwarp::check(bw_frame_copy(result.get(), &canvas.image));

        Frame made = in_original_format(canvas.frame, frames[current], only_corrects_);
        add_measures(made, *result);
        if (timeline_)
            retime(made, number, *source);
        return made;
    }

private:
    [[nodiscard]] std::optional<int> source_of(int number) const {
        return timeline_ ? timeline_->source_of(number) : number;
    }

    [[nodiscard]] Range window_of(int source) const {
        return {source - std::min(timing_.earlier, source),
                source + std::min(timing_.later, clip_.info().numFrames - 1 - source)};
    }

    // `first` is the number of frames[0].
    [[nodiscard]] blockwarp::Frame render(int number, int first,
                                          std::span<const Frame> frames) const {
        std::vector<bw_image> images(frames.size());
        std::vector<bw_frame> inputs(frames.size());
        std::vector<const bw_frame *> list(frames.size());
        for (int i = 0; i < std::ssize(frames); ++i) {
            images[i] = image_of(frames[i]);
            inputs[i] = {.size = sizeof(bw_frame), .image = &images[i], .source = first + i};
            if (timeline_)
                timeline_->stamp(inputs[i]);
            list[i] = &inputs[i];
        }
        return filter_.render(number, list);
    }

    // Corrects the properties that result `number` has taken over from its source.
    void retime(Frame &frame, int64_t number, int source) const {
        frame.set_integer("_DurationNum", info_.fpsDen);
        frame.set_integer("_DurationDen", info_.fpsNum);
        frame.erase("_AbsoluteTime");
        if (frame.integer(kFirstOfShot) && timeline_->falls_on(number - 1, source))
            frame.set_integer(kFirstOfShot, 0);
        if (frame.integer(kLastOfShot) && timeline_->falls_on(number + 1, source))
            frame.set_integer(kLastOfShot, 0);
    }

    Clip clip_;
    bw_host host_;
    blockwarp::Filter filter_;
    bw_filter_timing timing_;
    bool only_corrects_;
    VSVideoInfo info_;
    std::unique_ptr<Timeline> timeline_; // If the filter sets the rate.
};

} // namespace

Clip apply_filter(const Clip &clip, const bw_filter_info &filter, const std::string &options) {
    bw_filter_timing timing{.size = sizeof timing};
    blockwarp::check(bw_filter_describe(filter.name, options.c_str(), &timing));
    const int window = timing.earlier + 1 + timing.later;
    const Clip integers = as_integers(clip, window);
    auto node = std::make_unique<FilterNode>(clip, filter, options, timing);
    const VSVideoInfo info = node->info();
    return integers.through(std::move(node), info, window == 1 ? rpStrictSpatial : rpGeneral);
}

} // namespace bw::vs
