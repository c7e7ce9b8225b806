// Makes the pixels' vectors and confidence from those of the 3x3 cells around each. A pixel first
// picks the cell whose surface it lies on, and then interpolates among those that move like that
// one. An item is a run of cells in one row.
#pragma once

#include "me_core/dense/surface.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct UpsamplePass {
    Grid grid;
    Plane luma, guide; // The guide has a sample a cell.
    Flow flow;
    BW_GLOBAL const Trust *trust;
    // These are as in DenseTarget.
    BW_GLOBAL const int32_t *cut_score;
    BW_GLOBAL const uint32_t *faults[2];
    int cut_threshold, step;
    float unit; // What a 1024th of a pixel is stored as.
    BW_GLOBAL float *vectors;
    BW_GLOBAL float *confidence;
} UpsamplePass;

// A pixel picks the cell that is most like it in luma. Each square pixel of distance counts as this
// many 16ths of a step.
BW_CONSTANT(kDistancePenalty, 6);
// Confidence halves where eight vectors, this many cells away, differ by this much in all.
BW_CONSTANT(kSpreadSpacing, 2);
BW_CONSTANT(kHalvingSpread, 48);

// A quadratic B-spline, in 128ths: the weight of cell 0, 1 or 2 at each pixel of cell 1.
BW_KERNEL int spline_weight(int cell, int pixel) {
    const int offset = 2 * pixel - 3; // From the middle, in eighths of a cell.
    const int side = cell == 0 ? 4 - offset : 4 + offset;
    return cell == 1 ? 96 - 2 * offset * offset : side * side;
}

// In 256ths. Either kind of trust still ranks the cells that have none of the other.
BW_CONSTANT(kSurenessFloor, 32);
BW_CONSTANT(kMatchFloor, 32);

// Up to 2^16.
BW_KERNEL int confidence_of(BW_GLOBAL const Trust *trust) {
    return (kSurenessFloor + trust->sureness * (256 - kSurenessFloor) / kFullTrust) *
           (kMatchFloor + trust->match * (256 - kMatchFloor) / kFullTrust);
}

typedef struct Surroundings {
    Vector vectors[9];
    int brightness[9], confidence[9];
    bool is_one_surface;
    float unit; // The pass's, or NaN.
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
        const Vector far = pass->flow.vectors[node_index(
            pass->flow, column + kSpreadSpacing * (i % 3 - 1), row + kSpreadSpacing * (i / 3 - 1))];
        spread += vector_distance(far, own);
    }
    const bool is_cut = pass->confidence && *pass->cut_score >= pass->cut_threshold;
    const int steadiness = is_cut ? 0 : 256 * kHalvingSpread / (kHalvingSpread + spread);
    BW_UNROLL
    for (int i = 0; i < 9; ++i)
        around->confidence[i] = around->confidence[i] * steadiness >> 8;
    around->is_one_surface = farthest <= kSurfaceDistance;
    const bool is_valid =
        !(pass->faults[0] && *pass->faults[0]) && !(pass->faults[1] && *pass->faults[1]);
    around->unit = is_valid ? pass->unit : NAN;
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

// Each float is one product of exact numbers, and so is the same on every device.
BW_KERNEL float vector_component(const Surroundings *around, int sum) {
    return (float)shift_rounded(sum, 9) * around->unit;
}

BW_KERNEL float confidence_value(int sum) {
    return (float)(sum >> 14) * 0x1p-16F;
}

// (x, y) counts within the cell. The result goes to element `at` of planes of `area` elements.
BW_KERNEL void write_pixel(const UpsamplePass *pass, const Surroundings *around, int brightness,
                           int x, int y, ptrdiff_t at, ptrdiff_t area) {
    const Vector surface =
        around->is_one_surface ? around->vectors[4] : surface_at(around, brightness, x, y);
    const SplineSums sums = sums_on_surface(around, surface, x, y);
    pass->vectors[at] = vector_component(around, sums.x);
    pass->vectors[area + at] = vector_component(around, sums.y);
    if (pass->confidence)
        pass->confidence[at] = confidence_value(sums.confidence);
}

// A row of a cell, which a GPU stores at once.
typedef struct __attribute__((aligned(16))) CellRow {
    float values[kCellSize];
} CellRow;

BW_KERNEL void store_row(BW_GLOBAL float *to, CellRow row) {
    if (BW_IS_GPU && (uintptr_t)to % sizeof row == 0) {
        *(BW_GLOBAL CellRow *)to = row;
        return;
    }
    BW_UNROLL
    for (int x = 0; x < kCellSize; ++x)
        to[x] = row.values[x];
}

// A row of a whole cell whose surroundings are one surface, as most are. The spline is then
// separable.
BW_KERNEL void write_plain_row(const UpsamplePass *pass, const Surroundings *around, int y,
                               ptrdiff_t at, ptrdiff_t area) {
    SplineSums columns[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    BW_UNROLL
    for (int i = 0; i < 9; ++i) {
        const int weight = spline_weight(i / 3, y);
        columns[i % 3].x += weight * around->vectors[i].x;
        columns[i % 3].y += weight * around->vectors[i].y;
        columns[i % 3].confidence += weight * around->confidence[i];
    }
    CellRow xs, ys, confidence;
    BW_UNROLL
    for (int x = 0; x < kCellSize; ++x) {
        SplineSums sums = {0, 0, 0};
        BW_UNROLL
        for (int i = 0; i < 3; ++i) {
            sums.x += spline_weight(i, x) * columns[i].x;
            sums.y += spline_weight(i, x) * columns[i].y;
            sums.confidence += spline_weight(i, x) * columns[i].confidence;
        }
        xs.values[x] = vector_component(around, sums.x);
        ys.values[x] = vector_component(around, sums.y);
        confidence.values[x] = confidence_value(sums.confidence);
    }
    store_row(pass->vectors + at, xs);
    store_row(pass->vectors + area + at, ys);
    if (pass->confidence)
        store_row(pass->confidence + at, confidence);
}

BW_KERNEL void write_cell(const UpsamplePass *pass, const Surroundings *around, int column,
                          int row) {
    const Plane luma = pass->luma;
    const int left = column * kCellSize;
    const int top = row * kCellSize;
    if (pass->step == kCellSize) {
        const Flow flow = pass->flow;
        write_pixel(pass, around, row8(luma, top)[left], 0, 0, row * flow.columns + column,
                    (ptrdiff_t)flow.columns * flow.rows);
        return;
    }
    const ptrdiff_t area = (ptrdiff_t)luma.width * luma.height;
    const int count = min_int(kCellSize, luma.width - left);
    for (int y = 0; y < min_int(kCellSize, luma.height - top); ++y) {
        const ptrdiff_t at = (ptrdiff_t)(top + y) * luma.width + left;
        if (around->is_one_surface && count == kCellSize) {
            write_plain_row(pass, around, y, at, area);
            continue;
        }
        for (int x = 0; x < count; ++x)
            write_pixel(pass, around, row8(luma, top + y)[left + x], x, y, at + x, area);
    }
}

BW_KERNEL void upsample_run(const UpsamplePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int part, int row) {
    (void)scratch;
    const int end = min_int((part + 1) * kNodeRun, pass->flow.columns);
    for (int column = part * kNodeRun + team.lane; column < end; column += team.size) {
        Surroundings around;
        survey(pass, column, row, &around);
        write_cell(pass, &around, column, row);
    }
}

BW_LOCKSTEP_PASS(UpsamplePass, upsample_run, 32, NoScratch)

BW_NAMESPACE_END
