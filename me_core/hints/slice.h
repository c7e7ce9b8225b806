// What the passes that make an encoder's hints share. hints.hpp has the method.
#pragma once

#include "me_core/cost.h"
#include "me_core/hints/policy.h"
#include "me_core/plane.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMaxListLength, 16);
BW_CONSTANT(kMaxSearched, 2 * kMaxListLength);
BW_CONSTANT(kQpBlockSize, 16);
BW_CONSTANT(kQps, 52);
BW_CONSTANT(kShapes, 7); // The inter part modes, in the order of their PUs.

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
    BW_GLOBAL PuHint *least_satd;        // One a slot. Its costs are SATD alone.
    BW_GLOBAL PuHint *cheapest;          // One a slot.
    BW_GLOBAL struct CuFit *fits;        // One a CU.
} Searched;

// A CU's SATD under three vectors.
typedef struct CuFit {
    uint32_t own;
    uint32_t merged;    // The better of its two predictors.
    uint32_t inherited; // Its parent's.
} CuFit;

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

// A CU of the picture.
typedef struct CodingUnit {
    Rectangle area;
    int number; // In its CTU.
    int index;  // In a table of the picture's CUs; -1 if it does not exist.
    int first_slot;
} CodingUnit;

BW_KERNEL CodingUnit coding_unit(Layout layout, int ctu, int number) {
    CodingUnit cu;
    cu.area = cu_rectangle(number);
    cu.area.x += ctu % layout.ctu_columns * kCtuSize;
    cu.area.y += ctu / layout.ctu_columns * kCtuSize;
    cu.number = number;
    cu.index = cu_index_at(layout, cu.area.x, cu.area.y, cu.area.width);
    cu.first_slot = ctu * kTreeSlots + first_slot_of_cu(number);
    return cu;
}

// The rounded mean over its blocks.
BW_KERNEL int qp_of(const Slice *slice, Rectangle area) {
    if (!slice->qp_offsets)
        return slice->qp;
    const int columns = divide_up(slice->layout.width, kQpBlockSize);
    const int across = divide_up(area.width, kQpBlockSize);
    BW_GLOBAL const int8_t *first =
        slice->qp_offsets + area.y / kQpBlockSize * columns + area.x / kQpBlockSize;
    int sum = 0;
    for (int i = 0; i < across * across; ++i)
        sum += clamp_int(slice->qp + first[i / across * columns + i % across], 0, kQps - 1);
    return (sum + across * across / 2) / (across * across);
}

BW_KERNEL int bits_cost(const Slice *slice, int qp, int bits) {
    const CostModel model = {kSatd, slice->bit_costs[qp]};
    return (int)rate_cost(model, (uint32_t)bits);
}

BW_NAMESPACE_END
