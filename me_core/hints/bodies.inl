// The bodies of the hints' passes, and what they share.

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

BW_KERNEL void weight_row(const WeightPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                          int column, int row) {
    (void)scratch;
    (void)column;
    BW_GLOBAL const uint8_t *from = row8(pass->source, row - kPlaneMargin) - kPlaneMargin;
    BW_GLOBAL uint8_t *to = row8(pass->target, row - kPlaneMargin) - kPlaneMargin;
    for (int x = team.lane; x < pass->target.stride; x += team.size) {
        const int scaled = (from[x] * pass->weight + (1 << (kWeightShift - 1))) >> kWeightShift;
        to[x] = (uint8_t)clamp_int(scaled + pass->offset, 0, 255);
    }
}

#include "me_core/hints/vectors.inl"

#include "me_core/hints/intra.inl"

#include "me_core/hints/appraise.inl"

#include "me_core/hints/advise.inl"
