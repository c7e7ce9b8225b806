#include "me_core/flow/pyramid.hpp"

#include "me_core/flow/fit_tone.h"
#include "me_core/flow/halve.h"
#include "me_core/flow/narrow.h"
#include "me_core/flow/slopes.h"
#include "me_core/picture.hpp"

#include <algorithm>

namespace bw::me {
namespace {

constexpr int kLeastTop = 3; // Its samples guide the flow of tiles.
constexpr int kTopSide = 32; // A picture this small has too few windows to be halved again.

void narrow(Batch &batch, const Plane &source, const Plane &target, const ToneCurve *curve) {
    const Grid runs{divide_up(source.stride, kNarrowRun), stored_side(source.height)};
    run(batch, NarrowPass{runs, source, target, curve});
}

void halve_into(Batch &batch, const Plane &source, const Plane &target) {
    const Grid strips{target.stride / kStripWidth, target.height + 2 * kPlaneMargin};
    run(batch, HalvePass{strips, source, target});
}

// Level 0 is `luma` itself, if that has 8 bits and there is no curve. The other planes share one
// buffer, since a GPU's driver rounds each large one up to whole megabytes.
Pyramid stack_levels(Batch &batch, const Plane &luma, const ToneCurve *curve) {
    Pyramid pyramid{.levels = {Level{luma}}, .top = kLeastTop, .curve = curve};
    while (pyramid.top < kMaxLevels - 1 && std::max(luma.width, luma.height) > kTopSide
                                                                                   << pyramid.top)
        ++pyramid.top;
    const int first = luma.depth == 8 && !curve ? 1 : 0;
    const auto width = [&](int level) { return divide_up(luma.width, 1 << level); };
    const auto height = [&](int level) { return divide_up(luma.height, 1 << level); };
    std::size_t bytes = 0;
    for (int level = first; level <= pyramid.top; ++level)
        bytes += plane_bytes(width(level), height(level), 8);
    auto *memory = batch.allocate<uint8_t>(bytes);
    for (int level = first; level <= pyramid.top; ++level) {
        const Plane plane = pyramid.levels[level].luma =
            plane_in(memory, width(level), height(level), 8);
        memory += plane_bytes(plane.width, plane.height, 8);
        if (level == 0)
            narrow(batch, luma, plane, curve);
        else
            halve_into(batch, pyramid.levels[level - 1].luma, plane);
    }
    return pyramid;
}

} // namespace

Pyramid build_coding_pyramid(Batch &batch, const Plane &luma) {
    return stack_levels(batch, luma, nullptr);
}

Pyramid build_motion_pyramid(Batch &batch, const Plane &luma, const ToneCurve *curve) {
    Pyramid pyramid = stack_levels(batch, luma, curve);
    add_slopes(batch, std::span(pyramid.levels).first(pyramid.top + 1), curve);
    return pyramid;
}

const ToneCurve *fit_tone_curve(Batch &batch, const Plane &luma) {
    auto *curve = batch.allocate<ToneCurve>(1);
    run(batch, TonePass{{1, 1}, luma, curve});
    return curve;
}

Plane halve(Batch &batch, const Plane &source) {
    const Plane target =
        allocate_plane(batch, divide_up(source.width, 2), divide_up(source.height, 2), 8);
    halve_into(batch, source, target);
    return target;
}

void add_slopes(Batch &batch, std::span<Level> levels, const ToneCurve *curve) {
    SlopePass pass{.grid = {divide_up(levels[0].luma.width + 2 * kSlopeMargin, kSlopeRun), 0},
                   .curve = curve};
    std::size_t bytes = 0;
    for (const Level &level : levels)
        bytes += std::size_t{1} * slope_stride(level) * slope_rows(level);
    auto *memory = batch.allocate<uint8_t>(bytes);
    for (int index = 0; Level &level : levels) {
        const std::size_t stride = slope_stride(level);
        level.slopes = memory + kSlopeMargin * (stride + 2);
        memory += stride * slope_rows(level);
        pass.levels[index++] = level;
        pass.grid.rows += slope_rows(level);
    }
    run(batch, pass);
}

} // namespace bw::me
