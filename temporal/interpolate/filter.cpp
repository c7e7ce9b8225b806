#include "temporal/interpolate/filter.hpp"

#include "me_core/cut/cut.hpp"
#include "runtime/transfer.hpp"
#include "temporal/interpolate/alias.h"
#include "temporal/interpolate/options.hpp"
#include "temporal/interpolate/restore.h"
#include "temporal/planes.hpp"
#include "temporal/repeat.hpp"
#include "temporal/taps.hpp"

#include <algorithm>
#include <cmath>

namespace bw::temporal {
namespace {

// Of `frame` after `origin`.
double seconds_between(const Frame &origin, const Frame &frame) {
    using Wide = __int128;
    const Wide ticks = Wide{frame.pts} * frame.time_base.num * origin.time_base.den -
                       Wide{origin.pts} * origin.time_base.num * frame.time_base.den;
    return static_cast<double>(ticks) / frame.time_base.den / origin.time_base.den;
}

DirectedFlow directed_flow(const TrustedFlow &cells) {
    return {cells.flow.vectors, cells.trust};
}

// The work for one result.
class Plan {
public:
    Plan(Batch &batch, const InterpolateSettings &settings, const Window<Frame> &frames)
        : batch_(batch),
          settings_(settings),
          frames_(frames),
          pairs_(std::min(frames.last(), settings.skips_repeats ? kPairs : 1)) {}

    void queue(int phase, const Image &target) {
        find_span(phase);
        const Taps *taps = lanczos_taps(batch_, kTaps / 2);
        for (const Part part : parts_of(frames_[0].original)) {
            RenderPass render{.span = span_, .taps = taps};
            Stencil captions{};
            if (settings_.mixing == Mixing::mci) {
                const PairFlows flows = find_flows(part);
                Lumas lumas{};
                lumas.current = list_planes(part, 0, Colours::opposed, lumas.origins);
                render.shape = flows.shape;
                render.paths = choose_paths(flows, lumas);
                captions = find_captions(part, flows, lumas);
            }
            for (const int index : components_of(target)) {
                render.target = component_of(target, index, part);
                if (render.target.height == 0)
                    continue;
                render.grid = {divide_up(render.target.width + kSquare / 2, kSquare * kSquareRun),
                               divide_up(render.target.height + kSquare / 2, kSquare)};
                render.source = list_planes(part, index, Colours::as_stored, render.origins);
                run(batch_, render, {.steps = int64_t{4} * kOrdinarySteps});
                if (captions.cells)
                    run(batch_, RestorePass{runs_of(captions.shape), render, captions});
            }
        }
    }

private:
    void find_span(int phase) {
        constexpr double kLongest = 1e12;
        SpanPass pass{.grid = {1, 1},
                      .earliest = frames_.first(),
                      .latest = frames_.last(),
                      .now = phase,
                      .least_cut_score = least_cut_score(settings_.cut_threshold),
                      .takes_nearer = settings_.mixing == Mixing::dup,
                      .span = batch_.allocate<Span>(1)};
        for (int frame = frames_.first(); frame <= frames_.last(); ++frame) {
            const double time = kFullPhase * seconds_between(frames_[0], frames_[frame]) /
                                seconds_between(frames_[0], frames_[1]);
            pass.times[kPairs + frame] = std::llround(std::clamp(time, -kLongest, kLongest));
            if (frame > frames_.first() && settings_.finds_cuts && !pass.takes_nearer)
                pass.cut_scores[kPairs + frame] =
                    cut_score_between(batch_, frames_[frame], frames_[frame - 1]);
            if (frame > frames_.first() && settings_.skips_repeats)
                pass.repeats[kPairs + frame] =
                    repeat_between(batch_, frames_[frame], frames_[frame - 1]);
        }
        run(batch_, pass);
        span_ = pass.span;
    }

    // Which pair is needed is known only on the device, so each has its flows.
    PairFlows find_flows(Part part) {
        const auto both_ways = [&](int first) {
            return dense_flows_between(batch_,
                                       {{frames_[first], part}, {frames_[first + 1], part}});
        };
        PairFlows flows{};
        // The newest pair's search goes first, or it would wait for those of earlier results.
        if (frames_.last() > 1)
            flows.outer[1] = directed_flow(both_ways(1)[0]);
        for (int pair = 0; pair < pairs_; ++pair) {
            const std::array both = both_ways(pair);
            std::ranges::transform(both, flows.pairs[pair], directed_flow);
            flows.shape = both[0].flow;
        }
        flows.shape.vectors = nullptr;
        if (frames_.first() < 0)
            flows.outer[0] = directed_flow(both_ways(-1)[1]);
        return flows;
    }

    const int32_t *look_for_aliases(const PairFlows &flows, const Lumas &lumas) {
        auto *probes = batch_.allocate<Probe>(kProbes);
        auto *is_misled = batch_.allocate<int32_t>(1);
        run(batch_, ProbePass{{kProbeSide, kProbeSide}, flows, span_, lumas, probes});
        run(batch_, AliasPass{{1, 1}, span_, probes, is_misled});
        return is_misled;
    }

    const Path *choose_paths(const PairFlows &flows, const Lumas &lumas) {
        auto *carried = batch_.allocate<Carried>(cells_of(flows.shape));
        auto *paths = batch_.allocate<Path>(kKeptPaths * cells_of(flows.shape));
        run(batch_, CarryPass{runs_of(flows.shape), flows, span_, carried});
        run(batch_, ChoosePass{{flows.shape.columns, flows.shape.rows},
                               flows,
                               span_,
                               carried,
                               lumas,
                               look_for_aliases(flows, lumas),
                               paths});
        return paths;
    }

    Stencil find_captions(Part part, const PairFlows &flows, const Lumas &lumas) {
        const Stencil marks{flows.shape, batch_.allocate<uint16_t>(cells_of(flows.shape))};
        const Stencil captions{flows.shape, batch_.allocate<uint16_t>(cells_of(flows.shape))};
        const auto luma = [&](int frame) {
            const bool exists = frame >= frames_.first() && frame <= frames_.last();
            return exists ? plane_of(batch_, {frames_[frame], part}, 0, Colours::opposed).origin
                          : nullptr;
        };
        run(batch_,
            MarkPass{runs_of(flows.shape), flows, span_, lumas, {luma(-1), luma(2)}, marks});
        run(batch_, GrowPass{runs_of(flows.shape), span_, marks, captions});
        return captions;
    }

    // Returns the current frame's.
    Plane list_planes(Part part, int index, Colours colours, std::span<uint8_t *> origins) {
        for (int frame = 0; frame <= pairs_; ++frame)
            origins[frame] = plane_of(batch_, {frames_[frame], part}, index, colours).origin;
        return plane_of(batch_, {frames_[0], part}, index, colours);
    }

    Batch &batch_;
    const InterpolateSettings &settings_;
    const Window<Frame> &frames_;
    int pairs_; // That the result may lie between.
    const Span *span_ = nullptr;
};

class Interpolate final : public Filter {
public:
    explicit Interpolate(const OptionValues &values)
        : settings_(read_interpolate_settings(values)) {}

    [[nodiscard]] Timing timing() const override {
        const Reach for_mixing = settings_.mixing == Mixing::mci ? Reach{1, 2} : Reach{0, 1};
        return {.reach = settings_.skips_repeats ? Reach{kPairs, kPairs} : for_mixing,
                .rate = settings_.rate};
    }

    void queue(Batch &batch, const Window<Frame> &frames, int phase,
               const FilterTarget &target) const override {
        if (frames.last() == 0 || (phase == 0 && !settings_.skips_repeats))
            copy_picture(batch, target.image, frames[0].read(batch));
        else
            Plan(batch, settings_, frames).queue(phase, target.image);
    }

private:
    InterpolateSettings settings_;
};

} // namespace

const FilterType kInterpolate{.name = "interpolate",
                              .help =
                                  "Change the frame rate along the motion, on the GPU or the CPU.",
                              .options = interpolate_options,
                              .make = make_filter<Interpolate>,
                              .trial_options = "fps=40:repeats=skip"};

} // namespace bw::temporal
