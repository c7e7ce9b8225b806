// Compares a row's figure with its peer and its target.
#include "bench/row.hpp"

#include <fmt/core.h>

namespace bw::bench {

std::optional<double> ratio_of(const Row &row) {
    if (!row.peer)
        return std::nullopt;
    if (row.ours == *row.peer)
        return 1; // Also for two zeros.
    return row.better == Better::higher ? row.ours / *row.peer : *row.peer / row.ours;
}

bool meets_target(const Row &row) {
    const auto [kind, bound] = row.target.value();
    const auto lead_over = [&](double other) {
        return row.better == Better::higher ? row.ours - other : other - row.ours;
    };
    if (kind == Target::ratio)
        return ratio_of(row).value() >= bound;
    return kind == Target::ours ? lead_over(bound) >= 0 : lead_over(row.peer.value()) >= -bound;
}

std::string describe_target(const Row &row) {
    const auto [kind, bound] = row.target.value();
    if (kind == Target::ratio)
        return fmt::format("ratio >= {:.3g}", bound);
    if (kind == Target::shortfall)
        return fmt::format("at most {:g} worse", bound);
    return fmt::format("{} {:g}", row.better == Better::higher ? ">=" : "<=", bound);
}

} // namespace bw::bench
