// Gives each PU the cheapest of its own vector and those of the CUs around, above and within its
// CU.
#pragma once

#include "me_core/hints/candidates.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct BorrowPass {
    Grid grid; // CTUs of every reference, by CUs.
    Slice slice;
    Searched references[kMaxSearched];
} BorrowPass;

// The vector of the CU of this side at (x, y); `otherwise` if there is none.
BW_KERNEL Vector vector_of_cu(Layout layout, BW_GLOBAL const PuHint *pus, int x, int y, int side,
                              Vector otherwise) {
    const int index = side > kCtuSize ? -1 : cu_index_at(layout, x, y, side);
    return index < 0 ? otherwise : pus[first_slot_of_index(index)].vector;
}

// An 8x8 CU's vector follows the noise, so its 16x16 parent's is more like what gets coded.
BW_KERNEL Vector neighbour_vector(Layout layout, BW_GLOBAL const PuHint *pus, int x, int y,
                                  int side) {
    const Vector alike = vector_of_cu(layout, pus, x, y, side, make_vector(0, 0));
    return side > kTileSize ? alike : vector_of_cu(layout, pus, x, y, 2 * side, alike);
}

BW_KERNEL void borrow_vectors(const BorrowPass *pass, Team team, BW_LOCAL CandidateScratch *scratch,
                              int column, int number) {
    const Layout layout = pass->slice.layout;
    const Searched reference = pass->references[column / ctu_count(layout)];
    const CodingUnit cu = coding_unit(layout, column % ctu_count(layout), number);
    if (cu.index < 0)
        return;
    const int x = cu.area.x;
    const int y = cu.area.y;
    const int side = cu.area.width;
    BW_GLOBAL const PuHint *least_satd = reference.least_satd;

    CuSearch search = {pass->slice.current,
                       reference.plane,
                       cu.area,
                       {kSatd, pass->slice.bit_costs[qp_of(&pass->slice, cu.area)]},
                       {neighbour_vector(layout, least_satd, x - 1, y, side),
                        neighbour_vector(layout, least_satd, x, y - 1, side)},
                       {0}};
    BW_UNROLL
    for (int pu = 0; pu < kPusPerLargeCu; ++pu) {
        const PuHint own = least_satd[cu.first_slot + min_int(pu, pus_of_cu(number) - 1)];
        search.best[pu] = hint_key(own.cost + vector_cost(&search, own.vector), own.vector);
    }

    const Vector own = least_satd[cu.first_slot].vector;
    const int quarters = side > kTileSize ? 4 : 0;
    if (team.lane == 0) {
        scratch->vectors[0] = search.predictors.left;
        scratch->vectors[1] = search.predictors.above;
        scratch->vectors[2] = vector_of_cu(layout, least_satd, x, y, 2 * side, own);
        scratch->vectors[3] = neighbour_vector(layout, least_satd, x + side, y, side);
        scratch->vectors[4] = neighbour_vector(layout, least_satd, x, y + side, side);
        scratch->vectors[5] = make_vector(0, 0);
        for (int i = 0; i < quarters; ++i)
            scratch->vectors[6 + i] = vector_of_cu(layout, least_satd, x + i % 2 * side / 2,
                                                   y + i / 2 * side / 2, side / 2, own);
    }
    offer_candidates(&search, team, scratch, 6 + quarters);
    store_best(&search, team, cu, reference.cheapest);

    if (team.lane == 0) {
        const PuHint best = reference.cheapest[cu.first_slot];
        const uint32_t above = scratch->distortions[first_alike(scratch, 1)];
        const CuFit fit = {best.cost - vector_cost(&search, best.vector),
                           (uint32_t)min_u64(scratch->distortions[0], above),
                           scratch->distortions[first_alike(scratch, 2)]};
        reference.fits[cu.index] = fit;
    }
}

BW_PASS(BorrowPass, borrow_vectors, 8, CandidateScratch)

BW_NAMESPACE_END
