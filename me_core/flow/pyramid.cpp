#include "me_core/flow/pyramid.hpp"

#include "me_core/backends.hpp"
#include "me_core/picture.hpp"

#include <algorithm>

namespace bw::me {
namespace {

constexpr int kLeastTop = 3;  // Its samples guide the flow of tiles.
constexpr int kTopSide = 32;  // A picture this small has too few windows to be halved again.
constexpr int kCutSide = 128; // Cuts are judged on a picture no wider, where noise is gone.

// The finest level whose longer side is at most `side`, if the pyramid goes that far.
int level_within(const Plane &luma, int side) {
    int level = 0;
    while (level < kMaxLevels - 1 && std::max(luma.width, luma.height) > side << level)
        ++level;
    return level;
}

Plane shrink(Batch &batch, const Plane &source, int divisor) {
    const Plane target = allocate_plane(batch, divide_up(source.width, divisor),
                                        divide_up(source.height, divisor), 8);
    const Grid strips{target.stride / kStripWidth, target.height + 2 * kPlaneMargin};
    run(batch, ShrinkPass{strips, source, target});
    return target;
}

void add_slopes(Batch &batch, Level &level) {
    const std::size_t stride = slope_stride(level);
    const int rows = level.luma.height + 2 * kSlopeMargin;
    level.slopes = batch.allocate<uint8_t>(stride * rows) + kSlopeMargin * (stride + 2);
    const Grid strips{divide_up(level.luma.width + 2 * kSlopeMargin, kStripWidth), rows};
    run(batch, SlopePass{strips, level});
}

} // namespace

Pyramid build_pyramid(Batch &batch, const Plane &luma, PyramidUse use) {
    Pyramid pyramid{};
    pyramid.cut_level = level_within(luma, kCutSide);
    pyramid.top = std::max(level_within(luma, kTopSide), kLeastTop);
    for (int index = 0; index <= pyramid.top; ++index) {
        Level &level = pyramid.levels[index];
        if (index > 0)
            level.luma = shrink(batch, pyramid.levels[index - 1].luma, 2);
        else
            level.luma = luma.depth == 8 ? luma : shrink(batch, luma, 1);
        if (use == PyramidUse::true_motion || index == pyramid.cut_level)
            add_slopes(batch, level);
    }
    return pyramid;
}

} // namespace bw::me
