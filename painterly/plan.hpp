// The work of one picture, queued in a batch.
#pragma once

#include "painterly/canvas.hpp"
#include "painterly/passes/bin.h"
#include "runtime/transfer.hpp"

namespace bw::paint {

// With room for the binned picture in `batch`.
BinPass plan_binning(Batch &batch, const Canvas &source, const Canvas &target, int levels);

// The kernels alone, between pictures that the batch's device can reach.
void queue_kernels(Batch &batch, const Canvas &source, const Canvas &target, Brush brush);

// Everything, between pictures in any memory. Throws, and queues nothing, unless they are alike.
// The source says what its alpha is, and whether it has fields. The delivery is to be finished once
// the batch is done.
Delivery queue_painting(Batch &batch, const Image &source, const Image &target, Brush brush);

} // namespace bw::paint
