// Gives each PU the cheapest of these candidates: the vectors of its CTU's tiles, those around the
// commonest of them, and the vector that the PU has already.
#pragma once

#include "me_core/coding/grid_matches.h"
#include "me_core/distortion.h"
#include "me_core/passes/exhaustive.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct PoolPass {
    Grid grid; // CTUs.
    Layout layout;
    Plane current, reference;
    CostModel model;
    GridMatches tiles;
    BW_GLOBAL const Vector *predictors; // One a CTU; null for its tiles' commonest vector.
    int range;
    BW_GLOBAL Match *matches; // In and out, one a slot.
} PoolPass;

BW_CONSTANT(kPooledVectors, 1 + kTilesPerCtu + kRingSize); // Zero first.
BW_CONSTANT(kSumsAcross, kCellsAcross + 1);

typedef struct PoolScratch {
    uint64_t keys[kTreeSlots];
    uint64_t sums[kSumsAcross * kSumsAcross]; // Of the cells above and left of each corner.
    uint16_t corners[kTreeSlots][4];          // Each PU's, in `sums`.
    Vector vectors[kPooledVectors];
    uint8_t repeats[kPooledVectors]; // Whether an earlier vector is the same.
} PoolScratch;

BW_CONSTANT(kPoolIndexBits, 7);

// Gathers the CTU's vectors, and returns the commonest.
BW_KERNEL Vector gather_vectors(const PoolPass *pass, Team team, BW_LOCAL PoolScratch *scratch,
                                int left, int top) {
    for (int i = team.lane; i <= kTilesPerCtu; i += team.size)
        scratch->vectors[i] =
            i == 0 ? make_vector(0, 0)
                   : match_covering(pass->tiles, left, top, (i - 1) % 8, (i - 1) / 8)->vector;
    team_sync(team);

    uint64_t fewest_others = UINT64_MAX;
    for (int i = team.lane; i <= kTilesPerCtu; i += team.size) {
        int others = 0;
        for (int j = 0; j <= kTilesPerCtu; ++j)
            others += !same_vector(scratch->vectors[i], scratch->vectors[j]);
        fewest_others = min_u64(fewest_others, (uint64_t)others << kPoolIndexBits | i);
    }
    const Vector commonest =
        scratch->vectors[team_min(team, fewest_others) % (1 << kPoolIndexBits)];
    for (int i = team.lane; i < kRingSize; i += team.size)
        scratch->vectors[1 + kTilesPerCtu + i] = clamp_vector(
            commonest.x + 4 * ring_offset(i).x, commonest.y + 4 * ring_offset(i).y, pass->range);
    team_sync(team);

    for (int i = team.lane; i < kPooledVectors; i += team.size) {
        bool repeats = false;
        for (int j = 0; j < i && !repeats; ++j)
            repeats = same_vector(scratch->vectors[i], scratch->vectors[j]);
        scratch->repeats[i] = repeats;
    }
    return commonest;
}

BW_KERNEL void find_corners(Layout layout, Team team, BW_LOCAL PoolScratch *scratch, int ctu_x,
                            int ctu_y) {
    for (int slot = team.lane; slot < layout.slots; slot += team.size) {
        const PredictionUnit unit = unit_at(layout, ctu_x, ctu_y, slot);
        const int first =
            unit.area.y % kCtuSize / kCellSize * kSumsAcross + unit.area.x % kCtuSize / kCellSize;
        const int across = unit.exists ? unit.area.width / kCellSize : 0;
        const int down = unit.exists ? unit.area.height / kCellSize * kSumsAcross : 0;
        for (int corner = 0; corner < 4; ++corner)
            scratch->corners[slot][corner] =
                (uint16_t)(first + corner % 2 * across + corner / 2 * down);
        scratch->keys[slot] = UINT64_MAX;
    }
    for (int i = team.lane; i < kSumsAcross; i += team.size) {
        scratch->sums[i] = 0;
        scratch->sums[i * kSumsAcross] = 0;
    }
}

// Fills the summed-area table with one vector's distortions.
BW_KERNEL void sum_distortions(const PoolPass *pass, Team team, BW_LOCAL uint64_t *sums, int left,
                               int top, Vector vector) {
    for (int tile = team.lane; tile < kTilesPerCtu; tile += team.size) {
        const TileCells cells =
            tile_distortion(pass->model.metric, pass->current, pass->reference,
                            left + tile % 8 * kTileSize, top + tile / 8 * kTileSize, vector);
        const int first = (1 + tile / 8 * 2) * kSumsAcross + 1 + tile % 8 * 2;
        for (int cell = 0; cell < 4; ++cell)
            sums[first + cell / 2 * kSumsAcross + cell % 2] = cells.cell[cell];
    }
    for (int axis = 0; axis < 2; ++axis) {
        team_sync(team);
        const int along = axis == 0 ? 1 : kSumsAcross;
        const int apart = axis == 0 ? kSumsAcross : 1;
        for (int line = 1 + team.lane; line < kSumsAcross; line += team.size) {
            uint64_t sum = 0;
            BW_UNROLL
            for (int i = 1; i < kSumsAcross; ++i)
                sums[line * apart + i * along] = sum += sums[line * apart + i * along];
        }
    }
    team_sync(team);
}

BW_KERNEL void pool_vectors(const PoolPass *pass, Team team, BW_LOCAL PoolScratch *scratch,
                            int ctu_x, int ctu_y) {
    const Layout layout = pass->layout;
    const int left = ctu_x * kCtuSize;
    const int top = ctu_y * kCtuSize;
    const Vector commonest = gather_vectors(pass, team, scratch, left, top);
    const Vector predictor =
        pass->predictors ? ctu_predictor(pass->predictors, layout, ctu_x, ctu_y) : commonest;
    find_corners(layout, team, scratch, ctu_x, ctu_y);
    team_sync(team);

    for (int i = 0; i < kPooledVectors; ++i) {
        if (scratch->repeats[i])
            continue;
        sum_distortions(pass, team, scratch->sums, left, top, scratch->vectors[i]);
        const uint64_t rate = rate_cost(pass->model, vector_bits(scratch->vectors[i], predictor));
        for (int slot = team.lane; slot < layout.slots; slot += team.size) {
            BW_LOCAL const uint16_t *corners = scratch->corners[slot];
            const uint64_t cost = rate + scratch->sums[corners[0]] - scratch->sums[corners[1]] -
                                  scratch->sums[corners[2]] + scratch->sums[corners[3]];
            scratch->keys[slot] = min_u64(scratch->keys[slot], cost << kPoolIndexBits | i);
        }
        team_sync(team);
    }

    BW_GLOBAL Match *matches = pass->matches + first_slot_of_ctu(layout, ctu_x, ctu_y);
    for (int slot = team.lane; slot < layout.slots; slot += team.size) {
        const Vector vector = scratch->vectors[scratch->keys[slot] % (1 << kPoolIndexBits)];
        const Match pooled = {scratch->keys[slot] >> kPoolIndexBits, vector,
                              (uint32_t)vector_bits(vector, predictor)};
        const Match had = matches[slot];
        const Match own = make_match(pass->model, had.vector, vector_bits(had.vector, predictor),
                                     distortion_of(pass->model, had));
        matches[slot] = own.cost < pooled.cost ? own : pooled;
    }
}

BW_PASS(PoolPass, pool_vectors, 32, PoolScratch)

BW_NAMESPACE_END
