// Turns coefficients into pixels on a device: with CUDA, or with the same kernels on the host.
#pragma once

#include "jpeg_gpu/frame.h"
#include "jpeg_gpu/target.h"
#include "runtime/batch.hpp"

namespace bw::jpeg::device {

// Queues the pixels of MCU rows `first_row` to `last_row`, the last excluded. `coefficients` are
// the whole frame's, and like `target` in the batch's device memory. One MCU row above the range
// and one below are read too, if the frame has them and a component is smoothed vertically.
void reconstruct(Batch &batch, const Frame &frame, const int16_t *coefficients,
                 const Target &target, int first_row, int last_row);

} // namespace bw::jpeg::device
