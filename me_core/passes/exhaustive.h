// The exhaustive search: for every PU, the cheapest whole-pixel vector within a range.
//
// Its method differs with the hardware, so each back end has its own. reference/exhaustive.cpp
// specifies it.
#pragma once

#include "me_core/cost.h"
#include "me_core/plane.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct ExhaustivePass {
    Layout layout;
    Plane current, reference;
    CostModel model;
    int range;
    BW_GLOBAL const Vector *predictors; // One a CTU; null for zero.
    BW_GLOBAL Match *matches;           // Out, one a slot. A slot with no PU gets any value.
    BW_GLOBAL const uint8_t *wanted;    // One a CTU, 0 to leave its matches alone; null for all.
} ExhaustivePass;

// A candidate is its cost above its rank, so that the least key wins and ties are settled: the
// zero vector first, then raster order. A 64x64 SSD at 12 bits with the dearest rate is under
// 2^41, which leaves room.
BW_CONSTANT(kRankBits, 21);

// In whole pixels.
BW_FUNCTION uint32_t candidate_rank(int x, int y, int range) {
    return x == 0 && y == 0 ? 0 : (uint32_t)(1 + (y + range) * (2 * range + 1) + x + range);
}

BW_FUNCTION uint64_t candidate_key(uint64_t cost, uint32_t rank) {
    return cost << kRankBits | rank;
}

BW_FUNCTION Match match_of_key(uint64_t key, int range, Vector predictor) {
    const int place = (int)(key & ((1 << kRankBits) - 1)) - 1;
    const int side = 2 * range + 1;
    const Vector vector = place < 0
                              ? make_vector(0, 0)
                              : make_vector(4 * (place % side - range), 4 * (place / side - range));
    const Match match = {key >> kRankBits, vector, (uint32_t)vector_bits(vector, predictor)};
    return match;
}

BW_FUNCTION bool is_wanted(const ExhaustivePass *pass, int ctu_x, int ctu_y) {
    return !pass->wanted || pass->wanted[ctu_y * pass->layout.ctu_columns + ctu_x];
}

BW_FUNCTION Vector ctu_predictor(BW_GLOBAL const Vector *predictors, Layout layout, int ctu_x,
                                 int ctu_y) {
    return predictors ? predictors[ctu_y * layout.ctu_columns + ctu_x] : make_vector(0, 0);
}

BW_HANDWRITTEN_PASS(ExhaustivePass, kEveryBackend)

BW_NAMESPACE_END
