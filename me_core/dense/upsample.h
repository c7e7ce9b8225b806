// Makes the pixels' vectors and confidence from those of the 3x3 cells around each. A pixel first
// picks the cell whose surface it lies on, and then interpolates among those that move like that
// one. An item is a run of cells in one row.
#pragma once

#include "me_core/dense/check.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct UpsamplePass {
    Grid grid;
    Plane luma, guide; // The guide has a sample a cell.
    Flow flow;
    BW_GLOBAL const Trust *trust;
    BW_GLOBAL const int32_t *cut_score; // With `confidence`, which is 0 from the threshold up.
    int cut_threshold;
    BW_GLOBAL float *vectors;    // Out, in pixels: a plane of x and then one of y, with no gaps.
    BW_GLOBAL float *confidence; // Out, 0 to 1. May be null.
} UpsamplePass;

// A pixel picks the cell that is most like it in luma. Each square pixel of distance counts as this
// many 16ths of a step.
BW_CONSTANT(kDistancePenalty, 6);
// Confidence halves where the vectors around differ by this much in all.
BW_CONSTANT(kHalvingSpread, 24);

// A quadratic B-spline, in 128ths: the weight of cell 0, 1 or 2 at each pixel of cell 1.
BW_KERNEL int spline_weight(int cell, int pixel) {
    const int offset = 2 * pixel - 3; // From the middle, in eighths of a cell.
    const int side = cell == 0 ? 4 - offset : 4 + offset;
    return cell == 1 ? 96 - 2 * offset * offset : side * side;
}

// Up to 2^16. Either kind of trust still ranks the cells that have none of the other.
// It takes a pointer, because Mesa 22.3 gives wrong results with a copy of the struct.
BW_KERNEL int confidence_of(BW_GLOBAL const Trust *trust) {
    return (16 + trust->agreement * 240 / kFullTrust) * (32 + trust->match * 224 / kFullTrust);
}

typedef struct Surroundings {
    Vector vectors[9];
    int brightness[9], confidence[9];
    bool is_one_surface;
} Surroundings;

BW_KERNEL void survey(const UpsamplePass *pass, int column, int row, Surroundings *around) {
    const Vector own = pass->flow.vectors[row * pass->flow.columns + column];
    int farthest = 0;
    int spread = 0;
    BW_UNROLL
    for (int i = 0; i < 9; ++i) {
        const int x = column + i % 3 - 1;
        const int y = row + i / 3 - 1;
        const int cell = node_index(pass->flow, x, y);
        around->vectors[i] = pass->flow.vectors[cell];
        around->brightness[i] = row8(pass->guide, y)[x];
        around->confidence[i] = confidence_of(&pass->trust[cell]);
        farthest = max_int(farthest, vector_distance(around->vectors[i], own));
        spread += vector_distance(around->vectors[i], own);
    }
    const bool is_cut = pass->confidence && *pass->cut_score >= pass->cut_threshold;
    const int steadiness = is_cut ? 0 : 256 * kHalvingSpread / (kHalvingSpread + spread);
    BW_UNROLL
    for (int i = 0; i < 9; ++i)
        around->confidence[i] = around->confidence[i] * steadiness >> 8;
    around->is_one_surface = farthest <= kSurfaceDistance;
}

// (x, y) counts within the middle cell. Of equal costs the first wins.
BW_KERNEL Vector surface_at(const Surroundings *around, int brightness, int x, int y) {
    Vector best = around->vectors[4];
    int least = INT32_MAX;
    BW_UNROLL
    for (int i = 0; i < 9; ++i) {
        const int dx = 2 * x - 3 - 8 * (i % 3 - 1); // In half pixels.
        const int dy = 2 * y - 3 - 8 * (i / 3 - 1);
        const int cost = 16 * abs_int(brightness - around->brightness[i]) +
                         (dx * dx + dy * dy) * kDistancePenalty / 4;
        best = cost < least ? around->vectors[i] : best;
        least = min_int(least, cost);
    }
    return best;
}

// A pixel's values, times 128 * 128.
typedef struct SplineSums {
    int x, y, confidence;
} SplineSums;

// Cells that do not move like `surface` count as if they had its vector.
BW_KERNEL SplineSums sums_on_surface(const Surroundings *around, Vector surface, int x, int y) {
    SplineSums sums = {0, 0, 0};
    BW_UNROLL
    for (int i = 0; i < 9; ++i) {
        const int weight = spline_weight(i % 3, x) * spline_weight(i / 3, y);
        const bool is_alike = vector_distance(around->vectors[i], surface) <= kSurfaceDistance;
        sums.x += weight * (is_alike ? around->vectors[i].x : surface.x);
        sums.y += weight * (is_alike ? around->vectors[i].y : surface.y);
        sums.confidence += weight * around->confidence[i];
    }
    return sums;
}

// Each float is a whole number of at most 24 bits times a power of two, and so is exact.
BW_KERNEL void store_flow(const UpsamplePass *pass, int x, int y, SplineSums sums) {
    const ptrdiff_t at = (ptrdiff_t)y * pass->luma.width + x;
    const ptrdiff_t plane = (ptrdiff_t)pass->luma.width * pass->luma.height;
    pass->vectors[at] = (float)shift_rounded(sums.x, 9) * 0x1p-10F;
    pass->vectors[plane + at] = (float)shift_rounded(sums.y, 9) * 0x1p-10F;
    if (pass->confidence)
        pass->confidence[at] = (float)(sums.confidence >> 14) * 0x1p-16F;
}

// A row of a whole cell whose surroundings are one surface, as most are. The spline is then
// separable.
BW_KERNEL void write_plain_row(const UpsamplePass *pass, const Surroundings *around, int left,
                               int y) {
    SplineSums columns[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    BW_UNROLL
    for (int i = 0; i < 9; ++i) {
        const int weight = spline_weight(i / 3, y % kCellSize);
        columns[i % 3].x += weight * around->vectors[i].x;
        columns[i % 3].y += weight * around->vectors[i].y;
        columns[i % 3].confidence += weight * around->confidence[i];
    }
    BW_UNROLL
    for (int x = 0; x < kCellSize; ++x) {
        SplineSums sums = {0, 0, 0};
        BW_UNROLL
        for (int i = 0; i < 3; ++i) {
            sums.x += spline_weight(i, x) * columns[i].x;
            sums.y += spline_weight(i, x) * columns[i].y;
            sums.confidence += spline_weight(i, x) * columns[i].confidence;
        }
        store_flow(pass, left + x, y, sums);
    }
}

BW_KERNEL void write_row(const UpsamplePass *pass, const Surroundings *around, int left, int y) {
    const int count = min_int(kCellSize, pass->luma.width - left);
    if (around->is_one_surface && count == kCellSize) {
        write_plain_row(pass, around, left, y);
        return;
    }
    for (int x = 0; x < count; ++x) {
        const Vector surface =
            around->is_one_surface
                ? around->vectors[4]
                : surface_at(around, row8(pass->luma, y)[left + x], x, y % kCellSize);
        store_flow(pass, left + x, y, sums_on_surface(around, surface, x, y % kCellSize));
    }
}

BW_KERNEL void upsample_cells(const UpsamplePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                              int part, int row) {
    (void)scratch;
    const int end = min_int((part + 1) * kCellRun, pass->flow.columns);
    const int bottom = min_int((row + 1) * kCellSize, pass->luma.height);
    for (int column = part * kCellRun + team.lane; column < end; column += team.size) {
        Surroundings around;
        survey(pass, column, row, &around);
        for (int y = row * kCellSize; y < bottom; ++y)
            write_row(pass, &around, column * kCellSize, y);
    }
}

BW_PASS(UpsamplePass, upsample_cells, 32, NoScratch)

BW_NAMESPACE_END
