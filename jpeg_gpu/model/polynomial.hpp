// A polynomial in two variables that never extrapolates.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace bw::jpeg {

using Point = std::array<double, 2>;

struct Observation {
    Point point;
    double value;
};

struct Polynomial {
    static constexpr int kMaxDegree = 7;

    int degree = 0;
    // The variables are clamped to this box, which is scaled to -1 to 1. The second is not used if
    // its range is empty.
    Point low{}, high{};
    std::vector<double> coefficients{0}; // By the power of the second variable, then the first's.

    [[nodiscard]] int second_degree() const { return high[1] > low[1] ? degree : 0; }
    [[nodiscard]] int term_count() const {
        return second_degree() ? (degree + 1) * (degree + 2) / 2 : degree + 1;
    }

    // Calls take(index, value) for each term, without its coefficient.
    template <class Take>
    void for_each_term(Point point, const Take &take) const {
        for (int axis = 0; axis < 2; ++axis) {
            const double range = high[axis] - low[axis];
            const double scaled = range > 0 ? 2 * (point[axis] - low[axis]) / range - 1 : 0;
            point[axis] = std::clamp(scaled, -1.0, 1.0);
        }
        int index = 0;
        double second_power = 1;
        for (int j = 0; j <= second_degree(); ++j, second_power *= point[1]) {
            double term = second_power;
            for (int i = 0; i + j <= degree; ++i, term *= point[0])
                take(index++, term);
        }
    }

    [[nodiscard]] double operator()(Point point) const {
        double sum = 0;
        for_each_term(point, [&](int index, double term) { sum += coefficients[index] * term; });
        return sum;
    }
};

} // namespace bw::jpeg
