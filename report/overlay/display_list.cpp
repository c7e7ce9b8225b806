#include "report/overlay/display_list.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bw::report {
namespace {

constexpr int kWidestChromaStep = 4;

int in_units(float pixels) {
    return static_cast<int>(std::lround(pixels * kUnit));
}

template <class Visit>
void for_each_bin(const Primitive &primitive, Grid bins, const Visit &visit) {
    for (int y = primitive.top / kBinSize; y * kBinSize < primitive.bottom; ++y)
        for (int x = primitive.left / kBinSize; x * kBinSize < primitive.right; ++x)
            visit(y * bins.columns + x);
}

} // namespace

void DisplayList::start(int width, int height) {
    width_ = width;
    height_ = height;
    primitives_.clear();
}

Grid DisplayList::bins() const {
    return {divide_up(width_, kBinSize), divide_up(height_, kBinSize)};
}

void DisplayList::add(Shape shape, Rectangle bounds, Ink ink, const Arrow &arrow) {
    if (bounds.x >= width_ || bounds.y >= height_)
        return;
    // What reaches the edge goes on to the end of the last chroma sample, or that would come out
    // paler than the rest.
    const auto far_edge = [](int position, int side) {
        return static_cast<uint16_t>(position < side ? std::max(position, 0)
                                                     : round_up(side, kWidestChromaStep));
    };
    const Primitive primitive{.shape = shape,
                              .left = static_cast<uint16_t>(std::max(bounds.x, 0)),
                              .top = static_cast<uint16_t>(std::max(bounds.y, 0)),
                              .right = far_edge(bounds.x + bounds.width, width_),
                              .bottom = far_edge(bounds.y + bounds.height, height_),
                              .ink = ink,
                              .arrow = arrow};
    if (primitive.left < primitive.right && primitive.top < primitive.bottom)
        primitives_.push_back(primitive);
}

void DisplayList::add_box(Rectangle box, Ink ink) {
    add(kBox, box, ink, {});
}

void DisplayList::add_arrow(Position tail, Position tip, const Pen &pen) {
    const Position along{tip.x - tail.x, tip.y - tail.y};
    const float length = std::sqrt(along.x * along.x + along.y * along.y);
    const auto direction = [&](float component) {
        return static_cast<int16_t>(std::lround(component / length * (1 << kDirectionBits)));
    };
    const Arrow arrow{.tip_x = in_units(tip.x),
                      .tip_y = in_units(tip.y),
                      .direction_x = direction(along.x),
                      .direction_y = direction(along.y),
                      .length = in_units(length),
                      .head_length = in_units(pen.head_length),
                      .half_width = in_units(pen.width / 2),
                      .outline = in_units(pen.outline)};

    // The head's corners lie furthest from the axis, and their mitred outline twice its width more.
    // Along the axis only the outline goes beyond the ends.
    const float rim = pen.outline + 0.5F;
    const float aside = std::max(pen.head_length * kHeadSine / kHeadCosine, pen.width) + 2 * rim;
    const float beyond = std::max(pen.head_length - length, 0.0F) + rim;
    const auto margin = [&](float forward, float sideways) {
        return std::min(aside, (beyond * std::abs(forward) + aside * std::abs(sideways)) / length);
    };
    const Position margins{margin(along.x, along.y), margin(along.y, along.x)};
    const int left = static_cast<int>(std::min(tail.x, tip.x) - margins.x);
    const int top = static_cast<int>(std::min(tail.y, tip.y) - margins.y);
    const int right = static_cast<int>(std::max(tail.x, tip.x) + margins.x) + 1;
    const int bottom = static_cast<int>(std::max(tail.y, tip.y) + margins.y) + 1;
    add(kArrow, {left, top, right - left, bottom - top}, pen.ink, arrow);
}

// A counting sort. Each bin fills from its end, which leaves its counter at its start.
void DisplayList::sort_into_bins() {
    const Grid grid = bins();
    starts_.assign(grid.columns * grid.rows + 1, 0);
    for (const Primitive &primitive : primitives_)
        for_each_bin(primitive, grid, [&](int bin) { ++starts_[bin]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for (auto index = static_cast<uint32_t>(primitives_.size()); index-- > 0;)
        for_each_bin(primitives_[index], grid, [&](int bin) { entries_[--starts_[bin]] = index; });
}

} // namespace bw::report
