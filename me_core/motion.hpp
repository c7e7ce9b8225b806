// The motion between any two frames of a filter's window, as results that stay on the device.
//
// Each function gives memory that the work which `batch` queues from now on may read. A frame's
// pyramid and a pair's results are worked out by the first window that asks for them, and later
// windows find them in the frames' caches.
#pragma once

#include "me_core/camera/camera.h"
#include "me_core/cut/thumbnail.h"
#include "me_core/flow/flow.h"
#include "runtime/filter/frame.hpp"

namespace bw::me {

// A vector for each 4x4 cell of `current`, to its match in `reference`, in 1/kFlowUnit of a pixel.
// It is the flow from which the default search makes its blocks.
Flow flow_between(Batch &batch, const Frame &current, const Frame &reference);

// The next two stay cached after the frames have given up their pixels.

// The camera's motion, in the same direction.
const Camera *camera_between(Batch &batch, const Frame &current, const Frame &reference);

// How likely it is that the frames are of different shots: 0 to kFullCutScore.
const int32_t *cut_score_between(Batch &batch, const Frame &current, const Frame &reference);

} // namespace bw::me
