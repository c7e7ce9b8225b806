// Turns a flow of level 0 into a vector and a cost for every PU. A PU takes the mean of its cells'
// vectors, and costs their squared distance from that mean and a fixed amount. The cheapest
// partition is then the coarsest that keeps the flow. An item is a CTU.
#pragma once

#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct TabulatePass {
    Grid grid;
    Layout layout;
    LevelPair pair;
    Flow flow;
    int subpel;                // Steps a pixel.
    bool has_other_references; // Whether other references compete, so that the match must count.
    BW_GLOBAL Match *matches;  // Out, one a slot.
} TabulatePass;

typedef struct Moments {
    int32_t x, y;
    int64_t squares; // Of both components; with other references, the mismatch too.
} Moments;

typedef struct TabulateScratch {
    Vector vectors[kCellsAcross][kCellsAcross];
    Moments sums[kCellsAcross + 1][kCellsAcross + 1]; // Over the cells above and to the left.
} TabulateScratch;

// In squared flow units: a split must gain as much as correcting two cells by a quarter pixel does.
BW_CONSTANT(kUnitCost, 128);
// Cells that lie this far from their mean, on average, hold more than one motion.
BW_CONSTANT(kMixedSpread, kFlowUnit *kFlowUnit);

BW_KERNEL Moments add_moments(Moments a, Moments b, int sign) {
    const Moments sum = {a.x + sign * b.x, a.y + sign * b.y, a.squares + sign * b.squares};
    return sum;
}

BW_KERNEL void sum_cells(const TabulatePass *pass, Team team, BW_LOCAL TabulateScratch *scratch,
                         int ctu_x, int ctu_y) {
    const Moments none = {0, 0, 0};
    for (int y = team.lane; y < kCellsAcross; y += team.size) {
        Moments sum = none;
        scratch->sums[y + 1][0] = none;
        for (int x = 0; x < kCellsAcross; ++x) {
            const int column = min_int(ctu_x * kCellsAcross + x, pass->flow.columns - 1);
            const int row = min_int(ctu_y * kCellsAcross + y, pass->flow.rows - 1);
            const Vector vector = pass->flow.vectors[row * pass->flow.columns + column];
            Moments cell = {vector.x, vector.y, vector.x * vector.x + vector.y * vector.y};
            if (pass->has_other_references)
                cell.squares += mismatch_of(lone_lane(), &pass->pair,
                                            window_of_node(pass->flow, column, row), vector);
            sum = add_moments(sum, cell, 1);
            scratch->vectors[y][x] = vector;
            scratch->sums[y + 1][x + 1] = sum;
        }
    }
    team_sync(team);
    for (int x = team.lane; x <= kCellsAcross; x += team.size) {
        scratch->sums[0][x] = none;
        for (int y = 1; y < kCellsAcross; ++y)
            scratch->sums[y + 1][x] = add_moments(scratch->sums[y + 1][x], scratch->sums[y][x], 1);
    }
    team_sync(team);
}

// The sum over `count` cells of the squared distance to a vector.
BW_KERNEL int64_t spread_around(Moments sums, int count, Vector vector) {
    return sums.squares + (int64_t)vector.x * (count * vector.x - 2 * sums.x) +
           (int64_t)vector.y * (count * vector.y - 2 * sums.y);
}

// Of up to 3x3 cells, the vector nearest to the mean: that of the larger of two motions.
BW_KERNEL Vector typical_vector(BW_LOCAL const TabulateScratch *scratch, Rectangle cells,
                                Vector mean) {
    const int step_x = cells.width / 3 + 1;
    const int step_y = cells.height / 3 + 1;
    Vector best = scratch->vectors[cells.y][cells.x];
    for (int y = (step_y - 1) / 2; y < cells.height; y += step_y) {
        for (int x = (step_x - 1) / 2; x < cells.width; x += step_x) {
            const Vector vector = scratch->vectors[cells.y + y][cells.x + x];
            if (vector_distance(vector, mean) < vector_distance(best, mean))
                best = vector;
        }
    }
    return best;
}

// The multiple of 2^bits nearest to sum / count, for a sum within the reach of `count` vectors.
BW_KERNEL int rounded_mean(int sum, int count, int bits) {
    const int offset = kMaxRange * kFlowUnit;
    const uint32_t mean = (uint32_t)(sum + count * (offset + (1 << bits >> 1))) / (uint32_t)count;
    return (int)(mean >> bits << bits) - offset;
}

// `area` is within the CTU.
BW_KERNEL Match match_of_area(const TabulatePass *pass, BW_LOCAL const TabulateScratch *scratch,
                              Rectangle area) {
    const Rectangle cells = {area.x >> 2, area.y >> 2, area.width >> 2, area.height >> 2};
    BW_LOCAL const Moments *above = scratch->sums[cells.y] + cells.x;
    BW_LOCAL const Moments *below = scratch->sums[cells.y + cells.height] + cells.x;
    const Moments sums = add_moments(add_moments(below[cells.width], below[0], -1),
                                     add_moments(above[cells.width], above[0], -1), -1);
    const int count = cells.width * cells.height;
    const int bits = kFlowBits - floor_log2((uint32_t)pass->subpel);
    Vector vector =
        make_vector(rounded_mean(sums.x, count, bits), rounded_mean(sums.y, count, bits));
    const int64_t spread = spread_around(sums, count, vector);
    if (spread > count * kMixedSpread) {
        const Vector typical = typical_vector(scratch, cells, vector);
        vector = make_vector(rounded_mean(typical.x, 1, bits), rounded_mean(typical.y, 1, bits));
    }
    const Match match = {(uint64_t)(spread + kUnitCost),
                         make_vector(vector.x >> (kFlowBits - 2), vector.y >> (kFlowBits - 2)), 0};
    return match;
}

BW_KERNEL void tabulate(const TabulatePass *pass, Team team, BW_LOCAL TabulateScratch *scratch,
                        int ctu_x, int ctu_y) {
    sum_cells(pass, team, scratch, ctu_x, ctu_y);
    BW_GLOBAL Match *matches = pass->matches + first_slot_of_ctu(pass->layout, ctu_x, ctu_y);
    if (pass->layout.block) {
        for (int slot = team.lane; slot < pass->layout.slots; slot += team.size) {
            const PredictionUnit unit = unit_at(pass->layout, ctu_x, ctu_y, slot);
            const Rectangle area = {unit.area.x % kCtuSize, unit.area.y % kCtuSize, unit.area.width,
                                    unit.area.height};
            const Match none = {0, {0, 0}, 0};
            matches[slot] = unit.exists ? match_of_area(pass, scratch, area) : none;
        }
        return;
    }
    for (int cu = team.lane; cu < kCusPerCtu; cu += team.size) {
        const Rectangle square = cu_rectangle(cu);
        BW_UNROLL
        for (int pu = 0; pu < kPusPerLargeCu; ++pu)
            if (pu < pus_of_cu(cu))
                matches[first_slot_of_cu(cu) + pu] =
                    match_of_area(pass, scratch, pu_rectangle(square, pu));
    }
}

BW_PASS(TabulatePass, tabulate, 32, TabulateScratch)

BW_NAMESPACE_END
