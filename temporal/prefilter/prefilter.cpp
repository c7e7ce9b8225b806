#include "temporal/prefilter/prefilter.hpp"

#include "runtime/awaited.hpp"
#include "runtime/transfer.hpp"
#include "temporal/layers/neighbours.hpp"
#include "temporal/prefilter/mix.h"

#include <array>
#include <cmath>

namespace bw::temporal {
namespace {

static_assert(kPrefilterRadius <= kMaxRadius);

// These were tuned for the BD-rate on PSNR and SSIM of x265's `slow`, on the material that
// encoder/fitting/ has. Changing one by a third moves that by a few tenths of a percent.
constexpr double kNearestWeight = 0.6; // Beside the picture's own 1.
constexpr double kDistancePower = 0.8, kSpacingPower = 0.8;
constexpr int kFullSpacing = 4;
constexpr double kTolerance = 250; // The squared error that halves a weight, at QP 32.
constexpr double kQpPerDoubling = 7;
constexpr double kShareAround = 0.85; // Of the error. The rest is the sample's own.
constexpr double kChromaWeight = 0.7, kChromaTolerance = 0.5;

// Beside a P picture.
struct Rank {
    double weight;
    int qp_change; // Undoes the usual offset of its QP.
};
constexpr std::array<Rank, 3> kRanks{{{1.2, 3}, {1, 0}, {0.5, -2}}};

int rounded(double value) {
    return static_cast<int>(std::lround(value));
}

void set_weights(MixPass &pass, const PrefilterTask &task, int earlier, bool is_chroma) {
    const Rank rank = kRanks.at(static_cast<std::size_t>(task.type));
    const double spacing = std::min(static_cast<double>(task.spacing) / kFullSpacing, 1.0);
    const double nearest = kOwnWeight * kNearestWeight * task.strength * rank.weight *
                           std::pow(spacing, kSpacingPower) * (is_chroma ? kChromaWeight : 1);
    for (int layer = 0; layer < pass.layers.count; ++layer) {
        const int distance = layer < earlier ? layer + 1 : layer - earlier + 1;
        pass.weights[layer] = rounded(nearest / std::pow(distance, kDistancePower));
    }
    const double tolerance = kTolerance * task.strength * (is_chroma ? kChromaTolerance : 1) *
                             std::exp2((task.qp + rank.qp_change - 32) / kQpPerDoubling);
    const double steepness = (1 << kSteepnessBits) / std::max(tolerance, 0.01);
    pass.steepness = rounded(steepness * (1 - kShareAround));
    pass.steepness_around = rounded(steepness * kShareAround);
}

void queue_part(Batch &batch, const PrefilterTask &task, Part part, const Image &target) {
    const Window<Frame> frames(task.frames, task.current, {kPrefilterRadius, kPrefilterRadius});
    Neighbours neighbours(batch, frames, part, false);
    for (int index = 0; index < target.component_count(); ++index) {
        const Component component = component_of(target, index, part);
        if (component.height == 0)
            continue;
        const Plane current = plane_of(batch, {frames[0], part}, index);
        const Layers layers = neighbours.align(index, component, Colours::as_stored);
        const Grid squares{divide_up(current.width, kSquare), divide_up(current.height, kSquare)};
        const Misfits misfits{squares, batch.allocate<uint32_t>(std::size_t{1} * layers.count *
                                                                squares.columns * squares.rows)};
        const int runs = divide_up(squares.columns, kSquareRun);
        run(batch, MisfitPass{{runs, layers.count * squares.rows}, current, layers, misfits});
        MixPass mix{{runs, squares.rows}, current, layers, misfits};
        mix.target = component;
        set_weights(mix, task, -frames.first(), index > 0);
        run(batch, mix);
    }
}

} // namespace

Prefilter::Prefilter(std::shared_ptr<BufferPool> pool) : pool_(std::move(pool)) {}

Frame Prefilter::keep(const Image &image) {
    if (!uploads_)
        uploads_ = pool_->device().make_queue();
    Batch batch = batch_for(image, pool_, uploads_);
    const Image copy = copy_to_device(batch, image, Planes::colours);
    batch.seal();
    return {.number = kept_++,
            .original = image,
            .pixels = std::make_shared<Pixels>(Pixels{std::move(batch), copy}),
            .cache = std::make_shared<Cache>()};
}

void Prefilter::filter(const PrefilterTask &task, const Image &target) {
    std::unique_lock lock(mutex_);
    if (!queue_)
        queue_ = pool_->device().make_queue();
    Batch batch = batch_for(target, pool_, queue_);
    Delivery delivery(batch, target);
    for (const Part part : parts_of(task.frames[task.current].original))
        queue_part(batch, task, part, delivery.canvas());
    delivery.queue_download(batch);
    Awaited work;
    work.start(std::move(batch));
    lock.unlock();
    work.wait(true);
    delivery.finish();
}

} // namespace bw::temporal
