#include "temporal/denoise/plane_denoiser.hpp"

#include "temporal/denoise/blend.h"
#include "temporal/denoise/model.h"
#include "temporal/denoise/quarter.h"

#include <cmath>

namespace bw::temporal {
namespace {

constexpr Grid kMostSurveyed{16, 48}; // Strips.

// What is left of noise that is independent in red, green and blue, in each opposed colour.
constexpr std::array kOpposedNoise{0.5774, 0.7071, 0.6124};

int in_256ths(double value) {
    return static_cast<int>(std::lround(256 * value));
}

Grid items_of(const Votes &votes) {
    return {votes.strips.columns, votes.coverings * votes.strips.rows};
}

} // namespace

PlaneDenoiser::PlaneDenoiser(Batch &batch, const Window<Frame> &frames, Part part, Effort effort)
    : batch_(batch),
      current_{frames[0], part},
      effort_(effort),
      neighbours_(batch, frames, part, effort.is_chained) {}

Change PlaneDenoiser::denoise(const PlaneTask &task) {
    const Plane current = plane_of(batch_, current_, task.index, Colours::opposed);
    brightness_ = {picture_of(batch_, current_).pyramid().levels[3].luma,
                   task.component.log2_step_x, task.component.log2_step_y};
    const Layers layers = neighbours_.align(task.index, task.component, Colours::opposed);
    noise_ = find_noise(task, current, layers);
    Change change{.before = current, .amount = in_256ths(std::min(task.strength, 1.0))};
    if (change.amount == 0 || task.sigma == 0)
        return {};

    const Plane merged = merge(current, layers);
    change.after = shrink(merged, {}, 0);
    if (effort_.is_thorough) {
        change.after = shrink(merged, change.after, 0);
        // Blotches are wider than a block.
        const int side = 1 << kCoarseBits;
        change.coarse_before = allocate_plane(batch_, divide_up(current.width, side),
                                              divide_up(current.height, side), 16);
        run(batch_,
            QuarterPass{stored_runs(change.coarse_before), change.after, change.coarse_before});
        change.coarse_after = shrink(change.coarse_before, change.coarse_before, kCoarseBits);
    }
    return change;
}

const Noise *PlaneDenoiser::find_noise(const PlaneTask &task, const Plane &current,
                                       const Layers &layers) {
    const double scale = current_.frame.original.is_rgb() ? kOpposedNoise.at(task.index) : 1;
    ModelPass model{.grid = {1, 1},
                    .admission = layers.admission,
                    .given_level = in_256ths(task.sigma.value_or(0) * scale),
                    .boost = in_256ths(std::max(task.strength, 1.0)),
                    .sigma_scale = in_256ths(1 / scale),
                    .noise = batch_.allocate<Noise>(1),
                    .sigma = task.measured_sigma};
    if (!task.sigma) {
        const Grid strips{std::min(divide_up(current.width, kStrip), kMostSurveyed.columns),
                          std::min(divide_up(current.height, kBlock), kMostSurveyed.rows)};
        const int count = strips.columns * strips.rows * kStripBlocks;
        auto *readings = batch_.allocate<Reading>(count);
        auto *shares = batch_.allocate<uint16_t>(std::size_t{1} * count * kCoefficients);
        auto *tallies = batch_.allocate<BinTally>(kBins + 1);
        run(batch_, SurveyPass{strips, current, layers, brightness_, readings, shares});
        run(batch_, BinPass{{kBins + 1, 1}, count, readings, layers.admission, tallies},
            {.steps = int64_t{64} * count});
        model.runs = divide_up(count, kReadingRun);
        auto *sums = batch_.allocate<uint32_t>(std::size_t{1} * model.runs * kCoefficients);
        run(batch_, SpectrumPass{{model.runs, 1}, count, readings, shares, tallies, sums});
        model.tallies = tallies;
        model.share_sums = sums;
    }
    run(batch_, model);
    return model.noise;
}

Plane PlaneDenoiser::merge(const Plane &current, const Layers &layers) {
    remainder_ = {};
    if (layers.count == 0)
        return current;
    auto *means = batch_.allocate<uint16_t>(std::size_t{1} * (layers.count + 1) * kLightPoints);
    auto *lights = batch_.allocate<Light>(layers.count);
    run(batch_, MeansPass{{kLightPoints, layers.count + 1}, current, layers, means});
    run(batch_, LightPass{{layers.count, 1}, layers.admission, means, lights});

    const Votes votes = votes_for(current, effort_.merge_coverings);
    const Grid items = items_of(votes);
    remainder_ = {
        batch_.allocate<uint16_t>(std::size_t{1} * items.columns * items.rows * kStripBlocks),
        votes.coverings, votes.strips};
    run(batch_,
        MergePass{items, current, layers, lights, noise_, brightness_, votes, remainder_.shares});
    return blend(current, votes);
}

Plane PlaneDenoiser::shrink(const Plane &noisy, const Plane &pilot, int log2_scale) {
    const Votes votes = votes_for(noisy, effort_.shrink_coverings);
    run(batch_, ShrinkPass{items_of(votes), noisy, pilot, log2_scale, noise_, brightness_,
                           remainder_, votes});
    return blend(noisy, votes);
}

Votes PlaneDenoiser::votes_for(const Plane &plane, int coverings) {
    const Grid strips = strips_of(plane);
    if (!vote_memory_)
        vote_memory_ = batch_.allocate<Vote>(std::size_t{1} * effort_.shrink_coverings *
                                             strips.columns * strips.rows * kStrip * kBlock);
    return {vote_memory_, coverings, strips};
}

Plane PlaneDenoiser::blend(const Plane &source, const Votes &votes) {
    const Plane target = allocate_plane(batch_, source.width, source.height, 16);
    run(batch_, BlendPass{stored_runs(target), source, target, votes});
    return target;
}

} // namespace bw::temporal
