#include "me_core/lookahead/lookahead.hpp"

#include "me_core/lookahead/between.h"
#include "me_core/lookahead/decimate.h"
#include "me_core/lookahead/expose.h"
#include "me_core/lookahead/scout.h"
#include "me_core/lookahead/track.h"
#include "runtime/transfer.hpp"

namespace bw::me {
namespace {

// The first and the last step of each TrackPass.
constexpr std::array<std::array<int, 2>, 3> kRounds{{{8, 4}, {4, 1}, {1, 1}}};

const Plane &small_plane(const Picture &picture) {
    return picture.pyramid().levels[kScoutLevel].luma;
}

Grid tiles_of(const Plane &plane) {
    return {divide_up(plane.width, kTileSize), divide_up(plane.height, kTileSize)};
}

std::size_t count_of(Grid grid) {
    return std::size_t{1} * grid.columns * grid.rows;
}

Grid stacked(Grid grid, int times) {
    return {grid.columns, grid.rows * times};
}

} // namespace

const BlockCost *LookaheadCosts::search(int distance, bool is_forward) const {
    if (!work_.is_ready() || distance < 1 || distance > reach_)
        return nullptr;
    return searches_->data<BlockCost>() + blocks_ * search_number(distance, is_forward);
}

const uint32_t *LookaheadCosts::between(int first, int middle) const {
    if (!work_.is_ready() || middle < 1 || middle >= first || first > reach_)
        return nullptr;
    return between_->data<uint32_t>() + blocks_ * pair_number(first, middle);
}

Lookahead::Lookahead(std::shared_ptr<BufferPool> pool, int reach, bool is_weighted)
    : pool_(std::move(pool)),
      queue_(pool_->device().make_queue()),
      reach_(reach),
      is_weighted_(is_weighted) {}

std::unique_ptr<LookaheadCosts> Lookahead::add(const std::shared_ptr<const Picture> &picture) {
    check_comparable(pool_->device(), *picture, recent_.empty() ? *picture : *recent_[0].picture);
    Batch batch(pool_, queue_);
    const auto recent = std::make_shared<std::deque<Recent>>(recent_);
    batch.keep(recent);
    recent->push_front(take_in(batch, picture));

    auto costs = std::make_unique<LookaheadCosts>();
    if (recent->size() > 1)
        queue_costs(batch, *recent, *costs);
    costs->work_.start(std::move(batch));
    recent_.assign(recent->begin(), recent->begin() + std::min<int>(recent->size(), reach_));
    return costs;
}

Lookahead::Recent Lookahead::take_in(Batch &batch,
                                     const std::shared_ptr<const Picture> &picture) const {
    use_picture(batch, picture);
    const Plane &luma = picture->luma();
    Plane halves{.width = divide_up(luma.width, 2),
                 .height = divide_up(luma.height, 2),
                 .depth = luma.depth};
    halves.stride = stored_side(halves.width);
    const Grid rows{kHalfPhases, stored_side(halves.height)};
    const auto allocate = [&](std::size_t bytes) {
        return batch.allocate_shared(bytes, Memory::device);
    };
    Recent newest{.picture = picture,
                  .samples = allocate(count_of(rows) * halves.stride * sizeof(uint16_t)),
                  .exposure = allocate(sizeof(Exposure)),
                  .searches =
                      allocate(count_of(tiles_of(halves)) * 2 * reach_ * sizeof(BlockCost))};
    halves.origin =
        plane_in(newest.samples->data<uint8_t>(), halves.width, halves.height, 16).origin;
    newest.halves = halves;

    const Plane &small = small_plane(*picture);
    run(batch, DecimatePass{rows, luma, halves});
    run(batch, ExposePass{{1, 1}, small, newest.exposure->data<Exposure>()},
        {.steps = int64_t{small.width} * small.height});
    return newest;
}

void Lookahead::queue_costs(Batch &batch, const std::deque<Recent> &recent,
                            LookaheadCosts &costs) const {
    const int reach = static_cast<int>(recent.size()) - 1;
    const Grid blocks = tiles_of(recent[0].halves);
    const Grid tiles = tiles_of(small_plane(*recent[0].picture));
    ScoutPass scout{.grid = stacked(tiles, 2 * reach), .small = {small_plane(*recent[0].picture)}};
    TrackPass track{.grid = stacked(blocks, 2 * reach),
                    .halves = {recent[0].halves},
                    .is_weighted = is_weighted_};
    BetweenPass between{.grid = stacked(blocks, pair_number(reach + 1, 1))};
    for (int distance = 0; distance <= reach; ++distance) {
        scout.small.origins[distance] = small_plane(*recent[distance].picture).origin;
        track.halves.origins[distance] = recent[distance].halves.origin;
        track.exposures[distance] = recent[distance].exposure->data<Exposure>();
        if (distance < reach)
            between.searches[distance] = recent[distance].searches->data<BlockCost>();
    }

    scout.tiles = batch.allocate<BlockCost>(count_of(scout.grid));
    run(batch, scout, {.steps = int64_t{kTileSteps} * kScoutSide * kScoutSide / kMaxTeamSize});

    // The rounds write these in turn, and end in the first.
    static_assert(kRounds.size() % 2 == 1);
    const std::array tables{recent[0].searches->data<BlockCost>(),
                            batch.allocate<BlockCost>(count_of(track.grid))};
    track.guide = {scout.tiles, tiles, kScoutLevel - 1};
    for (int round = 0; const auto [first_step, last_step] : kRounds) {
        track.first_step = first_step;
        track.last_step = last_step;
        track.blocks = tables.at(round++ % 2);
        run(batch, track, {.steps = int64_t{kTileSteps} * (6 + 3 * 4 * kTrackMoves)});
        track.guide = {track.blocks, blocks, 0};
    }

    costs.reach_ = reach;
    costs.blocks_ = count_of(blocks);
    costs.searches_ = download(batch, recent[0].searches, count_of(track.grid) * sizeof(BlockCost));
    if (reach > 1) {
        const std::size_t bytes = count_of(between.grid) * sizeof(uint32_t);
        const std::shared_ptr<Buffer> table = batch.allocate_shared(bytes, Memory::device);
        between.halves = track.halves;
        between.costs = table->data<uint32_t>();
        run(batch, between);
        costs.between_ = download(batch, table, bytes);
    }
}

} // namespace bw::me
