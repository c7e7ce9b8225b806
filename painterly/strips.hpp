// The choice of a packing, and of strips that fill a GPU.
#pragma once

#include "painterly/passes/slide.h"

namespace bw::paint {

// The index of the fastest packing that holds the pass's sums, in a block that has at most so much
// scratch memory; kPackings if there is none.
int choose_packing(const SlidePass &pass, bool weighted, int most_bytes);

struct Strips {
    int each; // For each multiprocessor.
    int column_lanes;
};

Strips choose_strips(const GpuLimits &gpu, Packing packing, const SlidePass &pass);

// Paints from a binned picture on a GPU. It fills in the pass's grid and its `strip_rows`.
void run_strips(Batch &batch, SlidePass pass);

} // namespace bw::paint
