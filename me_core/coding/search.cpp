#include "me_core/coding/search.hpp"

#include "me_core/coding/descend.h"
#include "me_core/coding/pool.h"
#include "me_core/coding/score.h"
#include "me_core/coding/triage.h"

#include <algorithm>
#include <array>

namespace bw::me {
namespace {

// These were tuned for the least work that predicts within 0.2 dB of search=full:range=64, over
// animation, hand-held, street and flash-lit footage. Flashes are what needs the hard CTUs: their
// best matches are chance likenesses of small blocks, which no smaller picture shows.
struct Scan {
    int level;
    int range; // In the level's samples.
};
constexpr std::array<Scan, kCoarseLevels> kScans{{{3, kMaxRange / 8}, {2, 32}, {1, 16}}};
constexpr int kNearRange = 7;
constexpr int kHardRange = 64;
constexpr int kHardRatio = 3;

// Smaller pictures and tiles only propose vectors, so their bits count for little.
constexpr CostModel kScanModel{kSad, 32};
constexpr int kTileRateDivisor = 4;

GridMatches allocate_grid(Batch &batch, const Plane &luma, int block, int level) {
    const Layout layout = make_layout(luma.width, luma.height, block);
    return {layout, batch.allocate<Match>(slot_count(layout)), level};
}

DescendPass find_tiles(Batch &batch, const ExhaustivePass &goal, const Pyramid &current,
                       const Pyramid &reference) {
    DescendPass descent{
        .grid = {divide_up(goal.layout.width, kTileSize), divide_up(goal.layout.height, kTileSize)},
        .current = goal.current,
        .reference = goal.reference,
        .model = {goal.model.metric, goal.model.weight / kTileRateDivisor},
        .range = goal.range,
        .tiles = allocate_grid(batch, goal.current, kTileSize, 0)};
    for (int i = 0; const auto [level, range] : kScans) {
        const Plane &luma = current.levels[level].luma;
        const GridMatches grid = descent.coarse[i++] = allocate_grid(batch, luma, kCellSize, level);
        run(batch, ExhaustivePass{grid.layout, luma, reference.levels[level].luma, kScanModel,
                                  std::min(range, divide_up(goal.range, 1 << level)), nullptr,
                                  grid.matches});
    }
    run(batch, descent, {.steps = int64_t{kTileSteps} * 12});
    return descent;
}

} // namespace

void search_cheapest(Batch &batch, SearchMethod method, const ExhaustivePass &goal,
                     const Pyramid &current, const Pyramid &reference) {
    const auto search_within = [&](int range, const uint8_t *wanted) {
        ExhaustivePass pass = goal;
        pass.range = std::min(goal.range, range);
        pass.wanted = wanted;
        run(batch, pass);
    };
    if (method == SearchMethod::full || goal.range <= kNearRange) {
        run(batch, goal);
        return;
    }
    search_within(kNearRange, nullptr);

    const DescendPass descent = find_tiles(batch, goal, current, reference);
    const Grid ctus{goal.layout.ctu_columns, goal.layout.ctu_rows};
    auto *scores = batch.allocate<uint64_t>(ctu_count(goal.layout));
    auto *is_hard = batch.allocate<uint8_t>(ctu_count(goal.layout));
    run(batch, ScorePass{ctus, descent.model, descent.tiles, scores});
    run(batch, TriagePass{{1, 1}, ctu_count(goal.layout), kHardRatio, scores, is_hard});
    search_within(kHardRange, is_hard);

    run(batch,
        PoolPass{ctus, goal.layout, goal.current, goal.reference, goal.model, descent.tiles,
                 goal.predictors, goal.range, goal.matches},
        {.steps = int64_t{kTileSteps} * kPooledVectors * kTilesPerCtu / kMaxTeamSize});
}

} // namespace bw::me
