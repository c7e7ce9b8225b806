// The frames of a window as layers: which may be used, and each moved onto the current frame.
#pragma once

#include "temporal/layers/align.h"
#include "temporal/planes.hpp"

#include "runtime/window.hpp"

namespace bw::temporal {

class Neighbours {
public:
    // `is_chained` searches only between adjacent frames, whose flows all windows share.
    Neighbours(Batch &batch, const Window<Frame> &frames, Part part, bool is_chained);

    // One component, whose layers replace those of the call before. The first must be the largest.
    Layers align(int index, const Component &component, Colours colours);

private:
    Batch &batch_;
    View current_;
    std::vector<View> views_; // In the order of the layers.
    const Admission *admission_;
    Paths paths_;
    const Taps *taps_;
    uint8_t *memory_ = nullptr;
};

} // namespace bw::temporal
