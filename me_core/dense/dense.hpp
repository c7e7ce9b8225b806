// A vector for each pixel, and how far it can be trusted. docs/flow.md has the method.
//
// Each function queues passes in `batch`, which owns the memory of what it returns.
#pragma once

#include "me_core/flow/search.hpp"
#include "me_core/holes/holes.hpp"

namespace bw::me {

// A vector for each 4x4 cell, from the search in each direction.
TrustedFlow refine_cells(Batch &batch, const FlowSearch &search, const Motion &forward,
                         const Flow &backward);

// Planes in device memory, with no gaps between rows.
struct DenseTarget {
    int step;          // 1 for every pixel, or kCellSize for each cell's top left pixel.
    float *vectors;    // In pixels: a plane of x, and then one of y.
    float *confidence; // 0 to 1. May be null.
    // With `confidence`, which is 0 from the threshold up.
    const int32_t *cut_score;
    int cut_threshold;
    // May be null. If either is set, a picture was not valid, and all vectors are NaN.
    const uint32_t *faults[2];
    int frames = 1; // The vectors are divided by this.
};

void upsample_cells(Batch &batch, const Pyramid &current, const TrustedFlow &cells,
                    const DenseTarget &target);

} // namespace bw::me
