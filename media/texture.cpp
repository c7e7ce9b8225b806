// Painting on a texture, and Catmull-Rom sampling of it.
#include "media/texture.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace bw::media {
namespace {

int wrap(int value, int period) {
    const int remainder = value % period;
    return remainder < 0 ? remainder + period : remainder;
}

// The weights of the texels at -1, 0, 1 and 2 for a point `t` past texel 0.
Colour catmull_rom(float t) {
    constexpr Colour kCubic{-0.5F, 1.5F, -1.5F, 0.5F};
    constexpr Colour kSquare{1, -2.5F, 2, -0.5F};
    constexpr Colour kLinear{-0.5F, 0, 0.5F, 0};
    return ((kCubic * t + kSquare) * t + kLinear) * t + Colour{0, 1, 0, 0};
}

template <class Fetch>
Colour interpolate(const Fetch &fetch, double phase_x, double phase_y) {
    // Most of a cut-out layer is clear, and the filter's outer lobes would only add a halo there.
    if (alpha(fetch(0, 0) + fetch(1, 0) + fetch(0, 1) + fetch(1, 1)) == 0)
        return Colour{};
    const Colour across = catmull_rom(static_cast<float>(phase_x));
    const Colour down = catmull_rom(static_cast<float>(phase_y));
    const auto row = [&](int dy) {
        return fetch(-1, dy) * across[0] + fetch(0, dy) * across[1] + fetch(1, dy) * across[2] +
               fetch(2, dy) * across[3];
    };
    return row(-1) * down[0] + row(0) * down[1] + row(1) * down[2] + row(2) * down[3];
}

} // namespace

Texture::Texture(Size size, Outside outside)
    : size_(size), outside_(outside), texels_(size.area()) {}

void Texture::shade(const std::function<Colour(Point, Colour)> &shader) {
    tbb::parallel_for(0, size_.height, [&](int y) {
        for (int x = 0; x < size_.width; ++x)
            at(x, y) = shader({x + 0.5, y + 0.5}, at(x, y));
    });
}

void Texture::stroke(Point from, Point to, double radius, Colour colour) {
    // A line thinner than a texel is drawn a texel wide, and fainter.
    colour = faded(colour, std::min(2 * radius, 1.0));
    const double reach = std::max(radius, 0.5) + 0.5;
    const auto first = [&](double a, double b) { return std::lround(std::min(a, b) - reach); };
    const auto last = [&](double a, double b) { return std::lround(std::max(a, b) + reach); };
    const Point along = to - from;
    const double span = std::max(dot(along, along), 1e-9);

    for (auto y = static_cast<int>(first(from.y, to.y)); y < last(from.y, to.y); ++y) {
        for (auto x = static_cast<int>(first(from.x, to.x)); x < last(from.x, to.x); ++x) {
            const bool inside = x >= 0 && y >= 0 && x < size_.width && y < size_.height;
            const Point p = Point{x + 0.5, y + 0.5} - from;
            const double distance = length(p - std::clamp(dot(p, along) / span, 0.0, 1.0) * along);
            if (distance >= reach || (!inside && outside_ == Outside::clear))
                continue;
            Colour &target = inside ? at(x, y) : at(wrap(x, size_.width), wrap(y, size_.height));
            target = over(faded(colour, std::min(reach - distance, 1.0)), target);
        }
    }
}

void Texture::paint_behind(std::span<Colour> row, Point start, Point step) const {
    double first = 0;
    auto last = static_cast<double>(row.size());
    const auto keep_within = [&](double from, double pace, int extent) {
        pace = std::copysign(std::max(std::abs(pace), 1e-12), pace);
        const double enters = (-1 - from) / pace;
        const double leaves = (extent + 1 - from) / pace;
        first = std::max(first, std::min(enters, leaves));
        last = std::min(last, std::max(enters, leaves));
    };
    if (outside_ == Outside::clear) {
        keep_within(start.x, step.x, size_.width);
        keep_within(start.y, step.y, size_.height);
    }
    if (first >= last)
        return;
    constexpr float kOpaque = 0.999F;
    for (auto x = static_cast<size_t>(first); static_cast<double>(x) < last; ++x) {
        if (alpha(row[x]) < kOpaque)
            row[x] = over(row[x], sample(start + static_cast<double>(x) * step));
    }
}

Colour Texture::texel(int x, int y) const {
    if (outside_ == Outside::repeat)
        return texels_[size_.index(wrap(x, size_.width), wrap(y, size_.height))];
    if (x < 0 || y < 0 || x >= size_.width || y >= size_.height)
        return Colour{};
    return texels_[size_.index(x, y)];
}

Colour Texture::sample(Point p) const {
    if (outside_ == Outside::repeat) {
        p.x -= size_.width * std::floor(p.x / size_.width);
        p.y -= size_.height * std::floor(p.y / size_.height);
    } else if (p.x < -0.5 || p.y < -0.5 || p.x > size_.width + 0.5 || p.y > size_.height + 0.5) {
        return Colour{};
    }
    // Counted from the centre of texel -1, so that it is never negative and truncating floors it.
    const Point place = p + Point{0.5, 0.5};
    const int x = static_cast<int>(place.x) - 1;
    const int y = static_cast<int>(place.y) - 1;
    const Point phase{p.x - 0.5 - x, p.y - 0.5 - y};
    if (x < 1 || y < 1 || x + 2 >= size_.width || y + 2 >= size_.height)
        return interpolate([&](int dx, int dy) { return texel(x + dx, y + dy); }, phase.x, phase.y);
    const Colour *origin = &texels_[size_.index(x, y)];
    const ptrdiff_t stride = size_.width;
    return interpolate([&](int dx, int dy) { return origin[dy * stride + dx]; }, phase.x, phase.y);
}

} // namespace bw::media
