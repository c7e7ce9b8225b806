#include "vapoursynth/scene_detect.hpp"

#include "vapoursynth/floats.hpp"
#include "vapoursynth/image.hpp"

#include <blockwarp/blockwarp.hpp>

#include <algorithm>
#include <array>

namespace bw::vs {
namespace {

// Compares each frame with the one before.
class FirstFrames final : public Node {
public:
    FirstFrames(Clip clip, const std::string &options)
        : clip_(std::move(clip)),
          host_(clip_.host()),
          engine_(BW_ME_CUTS_ONLY ":" + options, &host_) {}

    [[nodiscard]] Range needs(int number) const override {
        return {std::max(number - 1, 0), number};
    }

    std::optional<Frame> make(int number, Range /*range*/, std::span<const Frame> frames) override {
        const bw_image previous = image_of(frames.front());
        const bw_image current = image_of(frames.back());
        std::optional<blockwarp::Field> field;
        if (number > 0 && current.width == previous.width && current.height == previous.height &&
            current.bit_depth == previous.bit_depth)
            field = engine_.estimate(current, previous);

        Frame made = original_of(frames.back()).relabelled();
        made.set_integer(kFirstOfShot, field ? field->get()->scene_cut : 0);
        made.set_real("blockwarp_cut_score", field ? field->get()->cut_score : 0);
        return made;
    }

private:
    Clip clip_;
    bw_host host_;
    blockwarp::MotionEstimator engine_;
};

// Marks each frame that comes before the first of a shot.
class LastFrames final : public Node {
public:
    explicit LastFrames(int frame_count) : last_(frame_count - 1) {}

    [[nodiscard]] Range needs(int number) const override {
        return {number, std::min(number + 1, last_)};
    }

    std::optional<Frame> make(int number, Range /*range*/, std::span<const Frame> frames) override {
        Frame made = frames[0].relabelled();
        made.set_integer(kLastOfShot, number < last_ && frames[1].integer(kFirstOfShot) == 1);
        return made;
    }

private:
    int last_;
};

} // namespace

std::vector<const bw_option *> scene_detect_options() {
    constexpr std::array<std::string_view, 4> kNames{"cut_threshold", "backend", "device",
                                                     "threads"};
    std::vector options = blockwarp::options(BW_ENGINE_ME);
    std::erase_if(options, [&](const bw_option *option) {
        return std::ranges::find(kNames, option->name) == kNames.end();
    });
    return options;
}

Clip detect_scenes(const Clip &clip, const std::string &options) {
    const VSVideoInfo &info = clip.info();
    return as_integers(clip, 2)
        .through(std::make_unique<FirstFrames>(clip, options), info, rpGeneral)
        .through(std::make_unique<LastFrames>(info.numFrames), info, rpGeneral);
}

} // namespace bw::vs
