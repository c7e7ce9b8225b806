// How a CU tries candidate vectors. A team has one CU, and each lane one candidate at a time.
// Measuring the CU under a vector gives the SATD of all its PUs at once, so each PU chooses among
// every vector that any of them tries.
#pragma once

#include "me_core/distortion.h"
#include "me_core/hints/slice.h"
#include "me_core/passes/predictors.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct CandidateScratch {
    Vector vectors[kPusPerLargeCu];
    uint32_t distortions[kPusPerLargeCu]; // Of the whole CU.
} CandidateScratch;

// A cost above its vector, so that the least key wins whichever lane holds it.
BW_KERNEL uint64_t hint_key(uint32_t cost, Vector vector) {
    return (uint64_t)cost << 32 | (uint32_t)(uint16_t)vector.y << 16 | (uint16_t)vector.x;
}

BW_KERNEL PuHint hint_of_key(uint64_t key) {
    const PuHint hint = {make_vector((int16_t)key, (int16_t)(key >> 16)), (uint32_t)(key >> 32)};
    return hint;
}

// One CU's search in one reference. `best` is the lane's own.
typedef struct CuSearch {
    Plane current, reference;
    Rectangle area;
    CostModel model;
    Predictors predictors;
    uint64_t best[kPusPerLargeCu];
} CuSearch;

BW_KERNEL uint32_t vector_cost(const CuSearch *search, Vector vector) {
    return (uint32_t)predicted_match(search->model, search->predictors, vector, 0).cost;
}

// Offers a vector to every PU, and returns the whole CU's SATD.
BW_KERNEL uint32_t offer_vector(CuSearch *search, Vector vector) {
    // The CU's quarters, top to bottom and left to right. An 8x8 CU fills the even ones.
    uint32_t rows[4] = {0, 0, 0, 0};
    uint32_t columns[4] = {0, 0, 0, 0};
    const Rectangle area = search->area;
    const int shift = floor_log2((uint32_t)area.width) - 2;
    for (int y = 0; y < area.height; y += kTileSize) {
        for (int x = 0; x < area.width; x += kTileSize) {
            const TileCells cells = tile_distortion(kSatd, search->current, search->reference,
                                                    area.x + x, area.y + y, vector);
            rows[y >> shift] += cells.cell[0] + cells.cell[1];
            rows[(y + kCellSize) >> shift] += cells.cell[2] + cells.cell[3];
            columns[x >> shift] += cells.cell[0] + cells.cell[2];
            columns[(x + kCellSize) >> shift] += cells.cell[1] + cells.cell[3];
        }
    }

    const uint32_t whole = rows[0] + rows[1] + rows[2] + rows[3];
    const uint32_t first_parts[kShapes - 1] = {rows[0] + rows[1], columns[0] + columns[1],
                                               rows[0],           whole - rows[3],
                                               columns[0],        whole - columns[3]};
    const uint32_t rate = vector_cost(search, vector);
    BW_UNROLL
    for (int pu = 0; pu < kPusPerLargeCu; ++pu) {
        const uint32_t first = pu == 0 ? 0 : first_parts[(pu - 1) / 2];
        const uint32_t distortion = pu % 2 == 1 ? first : whole - first;
        search->best[pu] = min_u64(search->best[pu], hint_key(distortion + rate, vector));
    }
    return whole;
}

BW_KERNEL int first_alike(BW_LOCAL const CandidateScratch *scratch, int index) {
    int first = 0;
    while (!same_vector(scratch->vectors[first], scratch->vectors[index]))
        ++first;
    return first;
}

// Offers the first `count` of scratch->vectors, which the lanes have just written; each once.
BW_KERNEL void offer_candidates(CuSearch *search, Team team, BW_LOCAL CandidateScratch *scratch,
                                int count) {
    team_sync(team);
    uint32_t distinct = 0;
    for (int i = 0; i < count; ++i)
        distinct |= (uint32_t)(first_alike(scratch, i) == i) << i;
    // Dealt out in turn, so that repeats leave no lane idle while another has two.
    while (distinct != 0) {
        int mine = -1;
        for (int lane = 0; lane < team.size && distinct != 0; ++lane) {
            const int next = floor_log2(distinct);
            distinct ^= 1U << next;
            mine = lane == team.lane ? next : mine;
        }
        if (mine >= 0)
            scratch->distortions[mine] = offer_vector(search, scratch->vectors[mine]);
    }
    team_sync(team);
}

BW_KERNEL void store_best(const CuSearch *search, Team team, CodingUnit cu, BW_GLOBAL PuHint *pus) {
    BW_UNROLL
    for (int pu = 0; pu < kPusPerLargeCu; ++pu) {
        const uint64_t key = team_min(team, search->best[pu]);
        if (team.lane == 0 && pu < pus_of_cu(cu.number))
            pus[cu.first_slot + pu] = hint_of_key(key);
    }
}

BW_NAMESPACE_END
