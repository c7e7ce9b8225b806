#include "temporal/stabilize/filter.hpp"

#include "runtime/device_options.hpp"
#include "temporal/planes.hpp"
#include "temporal/stabilize/resample.h"
#include "temporal/stabilize/steady.h"
#include "temporal/taps.hpp"

#include <cmath>

namespace bw::temporal {
namespace {

const OptionTable &stabilize_options() {
    static const OptionTable table(with_device_options({
        {"smoothing", BW_OPTION_INTEGER, "15",
         "frames on each side over which the camera's path is smoothed", 1, kMostSmoothing},
        {"keep", BW_OPTION_REAL, "0.9",
         "the share of the width and height that is kept, and scaled to full size", 0.5, 1},
    }));
    return table;
}

const Camera *camera_before(Batch &batch, const Window<Frame> &frames, int frame) {
    const Part part = parts_of(frames[frame].original)[0];
    return camera_between(batch, {{frames[frame], part}, {frames[frame - 1], part}});
}

const Step *find_steps(Batch &batch, const Window<Frame> &frames, int room) {
    // The newest pair's search goes first, or it would wait for those of earlier results.
    if (frames.last() > frames.first())
        camera_before(batch, frames, frames.last());
    auto *steps = batch.allocate<Step>(room);
    for (int start = frames.first(); start < frames.last(); start += kStepsAtOnce) {
        StepsPass pass{.grid = {std::min(kStepsAtOnce, frames.last() - start), 1},
                       .width = frames[0].original.width(),
                       .height = frames[0].original.height(),
                       .least_cut_score = kLeastCutScore,
                       .steps = steps + (start - frames.first())};
        for (int i = 0; i < pass.grid.columns; ++i) {
            const Frame &earlier = frames[start + i];
            const Frame &later = frames[start + i + 1];
            pass.fields |= (parts_of(later.original).size() > 1 ? 1U : 0U) << i;
            pass.cameras[i] = camera_before(batch, frames, start + i + 1);
            pass.cut_scores[i] = cut_score_between(batch, later, earlier);
            forget_pictures(earlier);
        }
        run(batch, pass);
    }
    return steps;
}

// In halves of a pixel, from the first of the `step` pixels that a chroma sample stands for.
std::array<int, 2> siting_of(const Image &image, const Component &component) {
    const bw_chroma_siting siting = image.view().chroma_siting;
    const int across = (1 << component.log2_step_x) - 1;
    const int down = (1 << component.log2_step_y) - 1;
    const bool is_left =
        siting == BW_CHROMA_LEFT || siting == BW_CHROMA_TOP_LEFT || siting == BW_CHROMA_BOTTOM_LEFT;
    const bool is_top = siting == BW_CHROMA_TOP_LEFT || siting == BW_CHROMA_TOP;
    const bool is_bottom = siting == BW_CHROMA_BOTTOM_LEFT || siting == BW_CHROMA_BOTTOM;
    return {is_left ? 0 : across, is_top ? 0 : is_bottom ? 2 * down : down};
}

void resample(Batch &batch, const Frame &frame, const Pose *map, const Image &target) {
    const Taps *taps = lanczos_taps(batch, 3);
    const Image &source = frame.read(batch);
    for (const Part part : parts_of(frame.original)) {
        for (const int index : components_of(target)) {
            const Component component = component_of(target, index, part);
            if (component.height == 0)
                continue;
            const auto [left, top] = siting_of(frame.original, component);
            const int log2_pitch_y = 1 + component.log2_step_y;
            const int first_row = part == Part::odd_rows ? 1 << log2_pitch_y : 0;
            run(batch,
                ResamplePass{
                    {divide_up(component.width, kRun), component.height},
                    map,
                    {left + 1 - target.width(), top + first_row + 1 - target.height()},
                    {1 + component.log2_step_x, log2_pitch_y + (part == Part::frame ? 0 : 1)},
                    taps,
                    extract_plane(batch, source, part, index),
                    component});
        }
    }
}

class Stabilize final : public Filter {
public:
    explicit Stabilize(const OptionValues &values)
        : smoothing_(values.integer("smoothing")),
          foresight_(std::min(smoothing_, kMostForesight)),
          keep_(static_cast<int>(std::lround(kNoTurn * values.real("keep")))) {}

    // The path is bent over `foresight` frames on each side, and each of those is smoothed over
    // `smoothing` more.
    [[nodiscard]] Timing timing() const override {
        return {.reach = {smoothing_ + foresight_, smoothing_ + foresight_}, .earlier_pictures = 0};
    }

    void queue(Batch &batch, const Window<Frame> &frames, int /*phase*/,
               const FilterTarget &target) const override {
        const int most_frames = 2 * (smoothing_ + foresight_) + 1;
        const SteadyPass steady{.grid = {1, 1},
                                .first = frames.first(),
                                .last = frames.last(),
                                .steps = find_steps(batch, frames, most_frames),
                                .smoothing = smoothing_,
                                .foresight = foresight_,
                                .keep = keep_,
                                .width = target.image.width(),
                                .height = target.image.height(),
                                .poses = batch.allocate<Pose>(most_frames),
                                .map = batch.allocate<Pose>(1)};
        run(batch, steady, {.steps = int64_t{32} * kOrdinarySteps});
        resample(batch, frames[0], steady.map, target.image);
    }

private:
    int smoothing_, foresight_, keep_;
};

} // namespace

const FilterType kStabilize{.name = "stabilize",
                            .help = "Remove the camera's shake, on the GPU or the CPU.",
                            .options = stabilize_options,
                            .make = make_filter<Stabilize>,
                            .trial_options = "keep=0.99"};

} // namespace bw::temporal
