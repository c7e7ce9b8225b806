// Picks each PU's references, and sums up each CU's costs.
#pragma once

#include "me_core/hints/intra.h"
#include "me_core/hints/slice.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct AppraisePass {
    Grid grid; // CTUs by CUs.
    Slice slice;
    BW_GLOBAL const PuHint *pus[kMaxSearched];
    BW_GLOBAL const CuFit *fits[kMaxSearched];
    BW_GLOBAL CuCosts *costs; // Out, one a CU.
    BW_GLOBAL CuHint *hints;  // Out, one a CU, but for `trials` and `evidence`.
} AppraisePass;

// Typical of what HEVC spends beside vectors and residuals.
BW_CONSTANT(kPuBits, 4);
BW_CONSTANT(kIntraBits, 6);

// A reference is worth trying within this much of its list's best. The margin allows for what the
// source pictures cannot show: an encoder's references differ in how well they were coded.
BW_CONSTANT(kMarginShare, 8); // A divisor of the best cost.
BW_CONSTANT(kMarginBits, 2);

// With the bits of its place in the list.
BW_KERNEL int listed_cost(const AppraisePass *pass, int qp, int list, int place, int slot) {
    const int bits = min_int(place + 1, pass->slice.list_lengths[list] - 1);
    return (int)pass->pus[pass->slice.lists[list][place]][slot].cost +
           bits_cost(&pass->slice, qp, bits);
}

// Returns the PU's least cost in a list, and notes the references that come near it.
BW_KERNEL int pick_references(const AppraisePass *pass, int qp, int list, int slot,
                              BW_GLOBAL uint16_t *worthwhile) {
    int least = listed_cost(pass, qp, list, 0, slot);
    for (int place = 1; place < pass->slice.list_lengths[list]; ++place)
        least = min_int(least, listed_cost(pass, qp, list, place, slot));
    const int limit = least + least / kMarginShare + bits_cost(&pass->slice, qp, kMarginBits);
    int mask = 0;
    for (int place = 0; place < pass->slice.list_lengths[list]; ++place)
        mask |= (listed_cost(pass, qp, list, place, slot) <= limit) << place;
    *worthwhile = (uint16_t)mask;
    return least;
}

// Each of the three in whichever reference suits it.
BW_KERNEL CuFit best_fit(const AppraisePass *pass, int index) {
    CuFit best = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (int list = 0; list < 2; ++list) {
        for (int place = 0; place < pass->slice.list_lengths[list]; ++place) {
            const CuFit fit = pass->fits[pass->slice.lists[list][place]][index];
            best.own = (uint32_t)min_u64(best.own, fit.own);
            best.merged = (uint32_t)min_u64(best.merged, fit.merged);
            best.inherited = (uint32_t)min_u64(best.inherited, fit.inherited);
        }
    }
    return best;
}

BW_KERNEL void appraise_cu(const AppraisePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                           int ctu, int number) {
    (void)scratch;
    const Slice *slice = &pass->slice;
    const CodingUnit cu = coding_unit(slice->layout, ctu, number);
    if (cu.index < 0)
        return;
    const int qp = qp_of(slice, cu.area);
    BW_GLOBAL CuCosts *costs = pass->costs + cu.index;
    BW_GLOBAL CuHint *hint = pass->hints + cu.index;
    const int intra = (int)intra_distortion(slice->current, team, cu.area);

    for (int shape = team.lane; shape < kShapes; shape += team.size) {
        int sum = 0;
        for (int pu = max_int(2 * shape - 1, 0); pu <= 2 * shape; ++pu) {
            hint->references[pu][0] = hint->references[pu][1] = 0;
            if (pu >= pus_of_cu(number))
                continue;
            const int slot = cu.first_slot + pu;
            const int first = pick_references(pass, qp, 0, slot, &hint->references[pu][0]);
            const int second = slice->list_lengths[1] == 0
                                   ? first
                                   : pick_references(pass, qp, 1, slot, &hint->references[pu][1]);
            sum += min_int(first, second) + bits_cost(slice, qp, kPuBits);
            if (pu == 0)
                costs->other_list = max_int(first, second) + bits_cost(slice, qp, kPuBits);
        }
        costs->shapes[shape] = sum;
    }

    if (team.lane == 0) {
        costs->intra = intra + bits_cost(slice, qp, kIntraBits);
        costs->fit = best_fit(pass, cu.index);
        costs->qp = qp;
        hint->size = kPublicCuBytes;
        hint->inter_cost = (uint32_t)costs->shapes[0];
        hint->intra_cost = (uint32_t)costs->intra;
        hint->first_slot = (uint32_t)cu.first_slot;
    }
}

BW_PASS(AppraisePass, appraise_cu, 8, NoScratch)

BW_NAMESPACE_END
