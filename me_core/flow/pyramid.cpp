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

Plane narrow(Batch &batch, const Plane &source, const ToneCurve *curve) {
    const Plane target = allocate_plane(batch, source.width, source.height, 8);
    const Grid runs{divide_up(source.stride, kNarrowRun), stored_side(source.height)};
    run(batch, NarrowPass{runs, source, target, curve});
    return target;
}

Pyramid stack_levels(Batch &batch, const Plane &base) {
    Pyramid pyramid{.levels = {Level{base}}, .top = kLeastTop};
    while (pyramid.top < kMaxLevels - 1 && std::max(base.width, base.height) > kTopSide
                                                                                   << pyramid.top)
        ++pyramid.top;
    for (int level = 1; level <= pyramid.top; ++level)
        pyramid.levels[level].luma = halve(batch, pyramid.levels[level - 1].luma);
    return pyramid;
}

} // namespace

Pyramid build_coding_pyramid(Batch &batch, const Plane &luma) {
    return stack_levels(batch, luma.depth == 8 ? luma : narrow(batch, luma, nullptr));
}

Pyramid build_motion_pyramid(Batch &batch, const Plane &luma, const ToneCurve *curve) {
    Pyramid pyramid = stack_levels(batch, narrow(batch, luma, curve));
    pyramid.curve = curve;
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
    const Grid strips{target.stride / kStripWidth, target.height + 2 * kPlaneMargin};
    run(batch, HalvePass{strips, source, target});
    return target;
}

void add_slopes(Batch &batch, std::span<Level> levels, const ToneCurve *curve) {
    SlopePass pass{.grid = {divide_up(levels[0].luma.width + 2 * kSlopeMargin, kStripWidth), 0},
                   .curve = curve};
    for (int index = 0; Level &level : levels) {
        const std::size_t stride = slope_stride(level);
        level.slopes =
            batch.allocate<uint8_t>(stride * slope_rows(level)) + kSlopeMargin * (stride + 2);
        pass.levels[index++] = level;
        pass.grid.rows += slope_rows(level);
    }
    run(batch, pass);
}

} // namespace bw::me
