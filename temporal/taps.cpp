#include "temporal/taps.hpp"

#include "runtime/transfer.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace bw::temporal {
namespace {

using Table = std::array<Taps, kPhases>;

double sinc(double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

// Running totals are rounded, so that the taps add up exactly.
Table make_table(int lobes) {
    Table table{};
    for (int phase = 0; phase < kPhases; ++phase) {
        std::array<double, kTaps> totals{};
        for (int i = 0; i < kTaps; ++i) {
            const double distance = i - kTapsBefore - static_cast<double>(phase) / kPhases;
            totals[i] = std::abs(distance) < lobes ? sinc(distance) * sinc(distance / lobes) : 0;
        }
        std::partial_sum(totals.begin(), totals.end(), totals.begin());
        for (int i = 0, given = 0; i < kTaps; ++i) {
            const auto total =
                static_cast<int>(std::lround(totals[i] / totals.back() * (1 << kTapBits)));
            table[phase].weights[i] = static_cast<int16_t>(total - std::exchange(given, total));
        }
    }
    return table;
}

} // namespace

const Taps *lanczos_taps(Batch &batch, int lobes) {
    static const std::array tables{make_table(3), make_table(4)};
    return upload<Taps>(batch, tables.at(lobes - 3));
}

} // namespace bw::temporal
