// Points, sizes and affine maps of the plane. A pixel (x, y) has its centre at (x + 0.5, y + 0.5).
#pragma once

#include <cmath>
#include <cstddef>

namespace bw::media {

struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] size_t area() const { return index(0, height); }
    // The place of (x, y) in an array whose rows have no gaps.
    [[nodiscard]] size_t index(int x, int y) const {
        return static_cast<size_t>(y) * static_cast<size_t>(width) + static_cast<size_t>(x);
    }
};

// A position or a displacement: x to the right, y down.
struct Point {
    double x = 0;
    double y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(double k, Point a) { return {k * a.x, k * a.y}; }
    friend double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
    friend double length(Point a) { return std::sqrt(dot(a, a)); }
};

inline Point centre(Size size) {
    return {size.width / 2.0, size.height / 2.0};
}

// Takes p to p.x * x_axis + p.y * y_axis + origin.
struct Affine {
    Point x_axis{1, 0};
    Point y_axis{0, 1};
    Point origin;

    static Affine shift(Point by) { return {.origin = by}; }

    // Scales and turns (clockwise, in radians) about `pivot`, which it then puts at `target`.
    static Affine place(Point pivot, Point target, double scale = 1, double angle = 0) {
        const Point x_axis = scale * Point{std::cos(angle), std::sin(angle)};
        const Point y_axis{-x_axis.y, x_axis.x};
        return {x_axis, y_axis, target - pivot.x * x_axis - pivot.y * y_axis};
    }

    Point operator()(Point p) const { return p.x * x_axis + p.y * y_axis + origin; }

    [[nodiscard]] Affine inverse() const {
        const double k = 1 / (x_axis.x * y_axis.y - x_axis.y * y_axis.x);
        const Point x = k * Point{y_axis.y, -x_axis.y};
        const Point y = k * Point{-y_axis.x, x_axis.x};
        return {x, y, -origin.x * x - origin.y * y};
    }

    // `inner` first, then `outer`.
    friend Affine operator*(const Affine &outer, const Affine &inner) {
        const Affine linear{outer.x_axis, outer.y_axis, {}};
        return {linear(inner.x_axis), linear(inner.y_axis), outer(inner.origin)};
    }
};

} // namespace bw::media
