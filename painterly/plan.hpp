// The work of one picture, queued in a batch.
#pragma once

#include "painterly/canvas.hpp"
#include "painterly/passes/bin.h"
#include "runtime/transfer.hpp"

namespace bw::paint {

// With room for the binned picture in `batch`.
BinPass plan_binning(Batch &batch, const Canvas &source, const Canvas &target, int levels);

// Runs `bin`, and paints from the picture that it makes. Not on the reference back end.
void paint_binned(Batch &batch, const BinPass &bin, const Canvas &target, Brush brush);

// With alpha where the device can read it, or with none for a picture that is found to be opaque.
// `readable` is `source` with its colour planes on the device.
Opacity opacity_on_device(Batch &batch, const Image &source, const Image &readable);

// The kernels for a frame, or for each of its fields. They leave a plane of alpha alone.
void queue_fields(Batch &batch, const Image &source, const Opacity &opacity, const Image &target,
                  Brush brush);

// Everything, between pictures in any memory. Throws, and queues nothing, unless they are alike.
// The source says what its alpha is, and whether it has fields. The delivery is to be finished once
// the batch is done.
Delivery queue_painting(Batch &batch, const Image &source, const Image &target, Brush brush);

} // namespace bw::paint
