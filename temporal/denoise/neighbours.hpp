// The frames of a window that become layers: which may be used, and the motion to each.
#pragma once

#include "temporal/denoise/align.h"
#include "temporal/planes.hpp"

#include "runtime/window.hpp"

namespace bw::temporal {

struct Neighbours {
    std::vector<View> views; // In the order of the layers.
    const Admission *admission;
    Paths paths;
};

// `is_chained` searches only between adjacent frames, whose flows all windows share.
Neighbours find_neighbours(Batch &batch, const Window<Frame> &frames, Part part, bool is_chained);

} // namespace bw::temporal
