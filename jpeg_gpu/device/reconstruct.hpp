// Turns coefficients into pixels on a device: with CUDA, or with the same kernels on the host.
#pragma once

#include "jpeg_gpu/frame.h"
#include "jpeg_gpu/target.h"
#include "runtime/batch.hpp"

namespace bw::jpeg::device {

// Queues the reconstruction of MCU rows [first_row, last_row). `coefficients` are the whole
// frame's; they and `target` are in the batch's device memory. If a component is smoothed
// vertically, the MCU rows just above and below the range are read too.
void reconstruct(Batch &batch, const Frame &frame, const int16_t *coefficients,
                 const Target &target, int first_row, int last_row);

} // namespace bw::jpeg::device
