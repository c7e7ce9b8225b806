// Spreads weighted vectors along rows or columns of cells, there and back, with a recursive filter
// that an edge in the picture stops. An item is kCellRun lines, one for each lane.
#pragma once

#include "me_core/dense/weigh.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct DiffusePass {
    Grid grid;
    Plane guide;                        // Luma with a sample a cell.
    BW_GLOBAL WeightedVector *weighted; // In and out.
    bool is_vertical;
} DiffusePass;

BW_CONSTANT(kDiffuseSteps, 128); // What each cell of a line adds to LaunchShape::steps.

// A cell takes this many 256ths from the one before it where both are equally bright...
BW_CONSTANT(kFlatCarry, 230);
// ...and half as many across this step in luma.
BW_CONSTANT(kHalvingStep, 4);

BW_KERNEL int carry_across(int step) {
    const int carry = kFlatCarry >> min_int(step / kHalvingStep, 8);
    return carry - carry * (step % kHalvingStep) / (2 * kHalvingStep);
}

BW_KERNEL int32_t move_towards(int32_t value, int32_t target, int carry) {
    return value + (int32_t)(((int64_t)(target - value) * carry + 128) >> 8);
}

BW_KERNEL void diffuse_lines(const DiffusePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int part, int unused) {
    (void)scratch;
    (void)unused;
    const Plane guide = pass->guide;
    const int length = pass->is_vertical ? guide.height : guide.width;
    const int end = min_int((part + 1) * kCellRun, pass->is_vertical ? guide.width : guide.height);
    for (int direction = 1; direction >= -1; direction -= 2) {
        const int dx = pass->is_vertical ? 0 : direction;
        const int dy = pass->is_vertical ? direction : 0;
        for (int i = 1; i < length; ++i) {
            const int place = direction > 0 ? i : length - 1 - i;
            for (int line = part * kCellRun + team.lane; line < end; line += team.size) {
                const int x = pass->is_vertical ? line : place;
                const int y = pass->is_vertical ? place : line;
                const int carry =
                    carry_across(abs_int(row8(guide, y)[x] - row8(guide, y - dy)[x - dx]));
                const WeightedVector before = pass->weighted[(y - dy) * guide.width + x - dx];
                BW_GLOBAL WeightedVector *own = &pass->weighted[y * guide.width + x];
                own->x = move_towards(own->x, before.x, carry);
                own->y = move_towards(own->y, before.y, carry);
                own->weight = move_towards(own->weight, before.weight, carry);
            }
        }
    }
}

BW_PASS(DiffusePass, diffuse_lines, 32, NoScratch)

BW_NAMESPACE_END
