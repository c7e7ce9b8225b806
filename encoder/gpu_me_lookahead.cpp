// SPDX-License-Identifier: GPL-2.0-or-later
#include "gpu_me_lookahead.h"

#include "frame.h"
#include "slicetype.h"

#include <algorithm>

namespace X265_NS {
namespace {

constexpr int kUnsearched = 0x7FFF; // The first vector's x in a table that is still empty.
constexpr int kBlockOverhead = 4;   // Keeps VBV from planning on blocks that cost nothing.

// Which lists a block is predicted from.
enum Lists { kIntra = 0, kList0 = 1, kList1 = 2, kBoth = 3 };

void store_search(Lowres &picture, int list, int distance, const bw_block_cost *blocks) {
    MV *vectors = picture.lowresMvs[list][distance];
    if (vectors[0].x != kUnsearched)
        return;
    for (uint32_t i = 0; i < picture.maxBlocksInRow * picture.maxBlocksInCol; ++i) {
        vectors[i] = MV(blocks[i].mv.x, blocks[i].mv.y);
        picture.lowresMvCosts[list][distance][i] = static_cast<int32_t>(blocks[i].cost);
    }
}

// Gives each block its cheapest prediction, and adds those up. `between` is null for a P picture.
void store_choices(Lowres &picture, int back, int ahead, const uint32_t *between,
                   const int *aq_factors) {
    const int columns = static_cast<int>(picture.maxBlocksInRow);
    const int rows = static_cast<int>(picture.maxBlocksInCol);
    // The sums leave out the outermost blocks, whose motion leads out of the picture.
    const int border = columns > 2 && rows > 2;
    const int32_t *first = picture.lowresMvCosts[0][back];
    const int32_t *second = picture.lowresMvCosts[1][ahead];
    int64_t sum = 0, weighted_sum = 0;
    int intra_blocks = 0;
    for (int y = 0, i = 0; y < rows; ++y) {
        int row_sum = 0;
        for (int x = 0; x < columns; ++x, ++i) {
            int cost = first[i] + kBlockOverhead;
            int lists = kList0;
            const auto offer = [&](int other_cost, Lists other_lists) {
                lists = other_cost < cost ? other_lists : lists;
                cost = std::min(cost, other_cost);
            };
            if (between) {
                offer(second[i] + kBlockOverhead, kList1);
                offer(static_cast<int>(between[i]) + kBlockOverhead, kBoth);
            } else {
                offer(picture.intraCost[i], kIntra);
            }
            picture.lowresCosts[back][ahead][i] = static_cast<uint16_t>(
                std::min(cost, LOWRES_COST_MASK) | lists << LOWRES_COST_SHIFT);

            const bool counts = std::min({x, y, columns - 1 - x, rows - 1 - y}) >= border;
            const int weighted = counts && aq_factors ? (cost * aq_factors[i] + 128) >> 8 : cost;
            row_sum += weighted;
            if (counts) {
                sum += cost;
                weighted_sum += weighted;
                intra_blocks += lists == kIntra;
            }
        }
        picture.rowSatds[back][ahead][y] = row_sum;
    }
    picture.costEst[back][ahead] = sum;
    picture.costEstAq[back][ahead] = weighted_sum;
    picture.intraMbs[back] += intra_blocks;
}

} // namespace

GpuMeLookahead::GpuMeLookahead(GpuMeEngine &engine, const x265_param &param)
    : engine_(engine),
      reach_(param.bframes + 1),
      has_small_quantisation_groups_(param.rc.qgSize == 8),
      lookahead_(engine.estimator(), reach_, param.bEnableWeightedPred != 0) {}

void GpuMeLookahead::receive(const Frame &frame) {
    engine_.attempt([&] {
        auto added = std::make_shared<blockwarp::Costs>(
            lookahead_.add(engine_.estimator().prepare(image_of(*frame.m_fencPic))));
        const std::scoped_lock lock(mutex_);
        // Finished costs give back the memory of their pictures.
        for (const auto &[poc, costs] : costs_)
            if (!costs->ready())
                break;
        costs_[frame.m_poc] = std::move(added);
    });
}

void GpuMeLookahead::forget_before(const Frame &frame) {
    const std::scoped_lock lock(mutex_);
    costs_.erase(costs_.begin(), costs_.lower_bound(frame.m_poc - reach_));
}

GpuMeLookahead::Costs GpuMeLookahead::finished_costs(const Lowres &picture) {
    std::unique_lock lock(mutex_);
    const auto found = costs_.find(picture.frameNum);
    Costs costs = found == costs_.end() ? nullptr : found->second;
    lock.unlock();
    return costs && engine_.attempt([&] { costs->wait(); }) ? costs : nullptr;
}

bool GpuMeLookahead::estimate(const Lowres &earlier, Lowres &current, const Lowres &later) {
    const int back = current.frameNum - earlier.frameNum;
    const int ahead = later.frameNum - current.frameNum;
    const Costs own = finished_costs(current);
    const Costs next = ahead > 0 ? finished_costs(later) : own;
    if (!own || !next)
        return false;
    const bw_block_cost *backward = own->backward(back);
    const uint32_t *between = next->between(back + ahead, ahead);
    if (!backward || (ahead > 0 && !between))
        return false;

    store_search(current, 0, back, backward);
    if (between)
        store_search(current, 1, ahead, next->forward(ahead));
    const int *aq_factors = current.invQscaleFactor && has_small_quantisation_groups_
                                ? current.invQscaleFactor8x8
                                : current.invQscaleFactor;
    store_choices(current, back, ahead, between, aq_factors);
    return true;
}

} // namespace X265_NS
