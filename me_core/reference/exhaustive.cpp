// The specification of the exhaustive search.
#include "me_core/passes/exhaustive.h"
#include "runtime/host.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace bw::me::reference {
namespace {

using CellDistortions = std::array<uint32_t, kCellsPerCtu>;

// Of the cell at (x, y), against the reference (dx, dy) whole pixels away.
uint32_t measure_cell(const ExhaustivePass &pass, int x, int y, int dx, int dy) {
    std::array<int, 16> differences{};
    for (int i = 0; i < 16; ++i)
        differences[i] = sample_at(pass.current, x + i % 4, y + i / 4) -
                         sample_at(pass.reference, x + i % 4 + dx, y + i / 4 + dy);
    return cell_distortion(pass.model.metric, differences.data());
}

template <class Visit>
void for_each_cell(Rectangle area, const Visit &visit) {
    for (int y = area.y; y < area.y + area.height; y += kCellSize)
        for (int x = area.x; x < area.x + area.width; x += kCellSize)
            visit(x, y, y % kCtuSize / kCellSize * kCellsAcross + x % kCtuSize / kCellSize);
}

void search_ctu(const ThreadPool &threads, const ExhaustivePass &pass, int ctu_x, int ctu_y) {
    const Layout &layout = pass.layout;
    const Vector predictor = ctu_predictor(pass.predictors, layout, ctu_x, ctu_y);
    const Layout whole_ctus = make_layout(layout.width, layout.height, kCtuSize);
    const Rectangle ctu = unit_at(whole_ctus, ctu_x, ctu_y, 0).area;

    std::vector<PredictionUnit> units(layout.slots);
    for (int slot = 0; slot < layout.slots; ++slot)
        units[slot] = unit_at(layout, ctu_x, ctu_y, slot);

    std::vector<uint64_t> best(layout.slots, UINT64_MAX);
    CellDistortions cells{};
    for (int dy = -pass.range; dy <= pass.range; ++dy) {
        threads.check_interrupt();
        for (int dx = -pass.range; dx <= pass.range; ++dx) {
            for_each_cell(ctu, [&](int x, int y, int cell) {
                cells[cell] = measure_cell(pass, x, y, dx, dy);
            });
            const int bits = vector_bits(make_vector(4 * dx, 4 * dy), predictor);
            const uint32_t rank = candidate_rank(dx, dy, pass.range);
            for (int slot = 0; slot < layout.slots; ++slot) {
                uint64_t cost = rate_cost(pass.model, bits);
                if (units[slot].exists)
                    for_each_cell(units[slot].area,
                                  [&](int, int, int cell) { cost += cells[cell]; });
                best[slot] = std::min(best[slot], candidate_key(cost, rank));
            }
        }
    }

    Match *matches = pass.matches + first_slot_of_ctu(layout, ctu_x, ctu_y);
    for (int slot = 0; slot < layout.slots; ++slot)
        matches[slot] = match_of_key(best[slot], pass.range, predictor);
}

} // namespace
} // namespace bw::me::reference

void bw::me::launch(On<Backend::reference> /*backend*/, Queue &queue, const ExhaustivePass &pass,
                    const LaunchShape & /*shape*/) {
    const ThreadPool &threads = threads_of(queue);
    threads.for_ranges(pass.layout.ctu_rows, [&](int first, int last) {
        for (int ctu_y = first; ctu_y < last; ++ctu_y)
            for (int ctu_x = 0; ctu_x < pass.layout.ctu_columns; ++ctu_x)
                if (is_wanted(&pass, ctu_x, ctu_y))
                    reference::search_ctu(threads, pass, ctu_x, ctu_y);
    });
}
