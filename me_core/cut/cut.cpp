#include "me_core/cut/cut.hpp"

#include "me_core/cut/score.h"
#include "me_core/cut/shrink.h"
#include "me_core/flow/pyramid.hpp"
#include "me_core/flow/search.hpp"
#include "me_core/picture.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bw::me {
namespace {

constexpr int kReachShare = 3; // The scan reaches a third of the longer side, each way.
constexpr int kDistanceCost = 16;
constexpr int kLeastChange = 4;       // In the picture's own steps...
constexpr int kMostLeastChange = 160; // ...up to this, on the scale of 16 bits.
constexpr int kTextChange = 56;       // In 8-bit steps. Averaging weakens both noise and letters.

// Only luma is uploaded whole. Of a picture that the device cannot read, the colours that the pass
// samples go up as a small picture of their own.
void describe_colours(Batch &batch, const Image &image, std::span<Component, 3> colours) {
    if (image.component_count() == 1)
        return;
    for (int index = 0; index < 3; ++index)
        colours[index] = image.component(index);
    if (is_within_reach(batch, image))
        return;

    constexpr int kPoints = kColourLattice * kColourLattice;
    std::array<uint16_t, std::size_t{3} * kPoints> lattice{};
    for (auto *out = lattice.data(); const Component &colour : colours)
        for (int i = 0; i < kPoints; ++i)
            *out++ = static_cast<uint16_t>(
                load_sample(colour, colour_position(i % kColourLattice, colour.width),
                            colour_position(i / kColourLattice, colour.height))
                << (16 - colour.depth));
    for (uint16_t *plane = upload<uint16_t>(batch, lattice); Component &colour : colours) {
        colour = {.data = reinterpret_cast<uint8_t *>(plane),
                  .stride_bytes = kColourLattice * sizeof *plane,
                  .step_bytes = sizeof *plane,
                  .width = kColourLattice,
                  .height = kColourLattice,
                  .depth = 16};
        plane += kPoints;
    }
}

} // namespace

Thumbnail make_thumbnail(Batch &batch, const Image &image, const Plane &luma,
                         const ToneCurve *curve) {
    const int side = std::max(luma.width, luma.height);
    const int factor = side <= kThumbnailSide / 2 ? 1 : 2 * divide_up(side, 2 * kThumbnailSide);
    const int width = std::max(luma.width / factor, 1);
    const int height = std::max(luma.height / factor, 1);
    ThumbnailPass pass{.grid = {divide_up(width, kThumbnailRun / factor), height + 1},
                       .luma = luma,
                       .curve = curve,
                       .is_rgb = image.is_rgb(),
                       .thumbnail = {.brightness = allocate_plane(batch, width, height, 16),
                                     .fine = {allocate_plane(batch, width, height, 8)},
                                     .colour = batch.allocate<MeanColour>(1),
                                     .factor = factor,
                                     .source_depth = luma.depth}};
    describe_colours(batch, image, pass.colours);
    run(batch, pass);

    Thumbnail thumbnail = pass.thumbnail;
    std::array levels{thumbnail.fine, Level{halve(batch, thumbnail.fine.luma)}};
    add_slopes(batch, levels, curve);
    thumbnail.fine = levels[0];
    thumbnail.coarse = levels[1];
    return thumbnail;
}

void score_cut(Batch &batch, const Thumbnail &current, const Thumbnail &reference, int32_t *score) {
    const Grid grid{divide_up(current.coarse.luma.width, kWindowSize),
                    divide_up(current.coarse.luma.height, kWindowSize)};
    const std::size_t count = std::size_t{1} * grid.columns * grid.rows;
    const Flow scanned{batch.allocate<Vector>(count), grid.columns, grid.rows, 0,
                       floor_log2(kWindowSize)};
    const int radius =
        std::max(current.coarse.luma.width, current.coarse.luma.height) / kReachShare;
    run_scan(batch, {.pair = {current.coarse, reference.coarse, radius * kFlowUnit},
                     .target = scanned,
                     .radius = radius,
                     .distance_cost = kDistanceCost,
                     .is_sparse = true});
    auto *windows = batch.allocate<CutWindow>(count);
    const int least_change =
        std::min(kLeastChange << (16 - current.source_depth), kMostLeastChange);
    run(batch, CutWindowPass{grid, current, reference, scanned, windows, least_change});
    run(batch, CutScorePass{.grid = {1, 1},
                            .windows = windows,
                            .colour = current.colour,
                            .reference_colour = reference.colour,
                            .score = score,
                            .window_count = static_cast<int>(count),
                            .least_change = least_change,
                            .text_change = 256 * kTextChange / std::min(current.factor, 4)});
}

// As a score is reported, so that the two compare as a user would expect.
int least_cut_score(double threshold) {
    const auto nearest = static_cast<int>(std::lround(threshold * kFullCutScore));
    return nearest + (static_cast<double>(nearest) / kFullCutScore < threshold ? 1 : 0);
}

} // namespace bw::me
