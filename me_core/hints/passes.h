// The passes that make an encoder's hints; hints.hpp has the method.
#ifndef BLOCKWARP_ME_CORE_HINTS_PASSES_H
#define BLOCKWARP_ME_CORE_HINTS_PASSES_H

#include "me_core/cost.h"
#include "me_core/hints/policy.h"
#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMaxListLength, 16);
BW_CONSTANT(kMaxSearched, 2 * kMaxListLength);
BW_CONSTANT(kQpBlockSize, 16);
BW_CONSTANT(kQps, 52);
BW_CONSTANT(kWeightShift, 7);
BW_CONSTANT(kShapes, 7); // The inter part modes, in the order of their PUs.

// Applies weighted prediction to a plane, margins included.
typedef struct WeightPass {
    Grid grid; // 1 by stored rows.
    Plane source, target;
    int weight, offset; // The weight is in 128ths.
} WeightPass;

// bw_pu_hint.
typedef struct __attribute__((aligned(8))) PuHint {
    Vector vector;
    uint32_t cost;
} PuHint;

// What the passes below know of a request. Its planes have 8 bits.
typedef struct Slice {
    Layout layout;
    Plane current;
    int list_lengths[2];
    uint8_t lists[2][kMaxListLength]; // Numbers of searched references.
    int qp;
    BW_GLOBAL const int8_t *qp_offsets; // Or null.
    uint16_t bit_costs[kQps];           // In 256ths.
} Slice;

// One searched reference, and its tables from first to last.
typedef struct Searched {
    Plane plane;
    BW_GLOBAL const Match *whole_pixels; // One a slot.
    BW_GLOBAL PuHint *likest;            // One a slot. Its costs are SATD alone.
    BW_GLOBAL PuHint *cheapest;          // One a slot.
    BW_GLOBAL struct CuFit *fits;        // One a CU.
} Searched;

// A CU's SATD under three vectors.
typedef struct CuFit {
    uint32_t own;
    uint32_t merged;    // The better of its two predictors.
    uint32_t inherited; // Its parent's.
} CuFit;

// Finds each PU the quarter-pixel vector of least SATD, among those on its CU's way downhill from
// the whole-pixel ones.
typedef struct SubpelPass {
    Grid grid; // CTUs of every reference, by CUs.
    Slice slice;
    Searched references[kMaxSearched];
} SubpelPass;

// Gives each PU the cheapest of that vector and those of the CUs around, above and within its own.
typedef struct BorrowPass {
    Grid grid; // CTUs of every reference, by CUs.
    Slice slice;
    Searched references[kMaxSearched];
} BorrowPass;

typedef struct CandidateScratch {
    Vector vectors[kPusPerLargeCu];
    uint32_t distortions[kPusPerLargeCu]; // Of the whole CU.
} CandidateScratch;

// bw_cu_hint, and behind it what the library keeps of a CU.
typedef struct CuHint {
    uint64_t size;
    uint16_t trials[kFindings];
    uint16_t references[kPusPerLargeCu][2];
    uint32_t inter_cost, intra_cost;
    uint32_t first_slot; // In the tables of the whole picture.
    int8_t evidence[kEvidence];
} CuHint;

BW_CONSTANT(kPublicCuBytes, 80);

// A CU's costs, each PU with its best reference.
typedef struct CuCosts {
    int32_t shapes[kShapes];
    int32_t other_list; // 2Nx2N from the list that does worse; or as shapes[0].
    int32_t intra;
    CuFit fit;
    int32_t qp;
} CuCosts;

// Picks each PU's references, and sums up each CU.
typedef struct AppraisePass {
    Grid grid; // CTUs by CUs.
    Slice slice;
    BW_GLOBAL const PuHint *pus[kMaxSearched];
    BW_GLOBAL const CuFit *fits[kMaxSearched];
    BW_GLOBAL CuCosts *costs; // Out, one a CU.
    BW_GLOBAL CuHint *hints;  // Out, one a CU, but for `trials` and `evidence`.
} AppraisePass;

// Runs the policy on each CU.
typedef struct AdvisePass {
    Grid grid; // CTUs by CUs.
    Slice slice;
    int square_only, full_rdo, haste;
    BW_GLOBAL const Policy *policy;
    BW_GLOBAL const CuCosts *costs;
    BW_GLOBAL CuHint *hints; // Out.
} AdvisePass;

// The CU that has this side and covers (x, y) of its CTU.
BW_FUNCTION int cu_covering(int x, int y, int side) {
    int cu = 0;
    for (int child = kCtuSize / 2; child >= side; child /= 2)
        cu = 4 * cu + 1 + ((x & child) != 0) + 2 * ((y & child) != 0);
    return cu;
}

// Its place in a table of the picture's CUs; -1 if (x, y) of the picture has no such CU.
BW_FUNCTION int cu_index_at(Layout layout, int x, int y, int side) {
    if (x < 0 || y < 0 || (x | (side - 1)) >= padded(layout.width) ||
        (y | (side - 1)) >= padded(layout.height))
        return -1;
    return (y / kCtuSize * layout.ctu_columns + x / kCtuSize) * kCusPerCtu +
           cu_covering(x, y, side);
}

BW_FUNCTION int first_slot_of_index(int cu_index) {
    return cu_index / kCusPerCtu * kTreeSlots + first_slot_of_cu(cu_index % kCusPerCtu);
}

#define BW_ME_HINT_PASSES(X)                                                                       \
    X(WeightPass, weight_row, 32, NoScratch)                                                       \
    X(SubpelPass, refine_cu, 8, CandidateScratch)                                                  \
    X(BorrowPass, borrow_vectors, 8, CandidateScratch)                                             \
    X(AppraisePass, appraise_cu, 8, NoScratch)                                                     \
    X(AdvisePass, advise_cu, 4, NoScratch)

BW_NAMESPACE_END

#endif
