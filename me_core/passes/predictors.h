// What the passes after the partition share: a block's neighbours, from which its bits count.
#pragma once

#include "me_core/passes/partition.h"
#include "me_core/plane.h"

BW_NAMESPACE_BEGIN(bw::me)

// A picture's listed PUs and their matches in one reference.
typedef struct ListedMatches {
    Layout layout;
    Plane current, reference;
    CostModel model;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL Match *matches;
    // The chosen vector of each cell of whole CTUs, in the picture's raster order. A block reads
    // its neighbours here, where no other block's refinement can change them meanwhile.
    BW_GLOBAL Vector *cell_vectors;
    BW_GLOBAL const Vector *predictors; // The caller's, one a CTU; null to use the neighbours.
} ListedMatches;

// Bits count from the nearer of the two.
typedef struct Predictors {
    Vector left, above;
} Predictors;

BW_KERNEL int cell_in_picture(Layout layout, int x, int y) {
    return y / kCellSize * layout.ctu_columns * kCellsAcross + x / kCellSize;
}

// HEVC's spatial candidates A1 and B1: left of the last row, and above the last column.
BW_KERNEL Predictors predictors_of(const ListedMatches *blocks, int ctu, Rectangle area) {
    Predictors predictors = {{0, 0}, {0, 0}};
    if (blocks->predictors) {
        predictors.left = predictors.above = blocks->predictors[ctu];
        return predictors;
    }
    const int right = min_int(area.x + area.width, blocks->layout.width) - 1;
    const int bottom = min_int(area.y + area.height, blocks->layout.height) - 1;
    if (area.x > 0)
        predictors.left = blocks->cell_vectors[cell_in_picture(blocks->layout, area.x - 1, bottom)];
    if (area.y > 0)
        predictors.above = blocks->cell_vectors[cell_in_picture(blocks->layout, right, area.y - 1)];
    return predictors;
}

BW_KERNEL Match predicted_match(CostModel model, Predictors predictors, Vector vector,
                                uint64_t distortion) {
    const int bits =
        min_int(vector_bits(vector, predictors.left), vector_bits(vector, predictors.above));
    return make_match(model, vector, bits, distortion);
}

BW_NAMESPACE_END
