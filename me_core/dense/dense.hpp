// A vector for each pixel, and how far it can be trusted. docs/flow.md has the method.
#pragma once

#include "me_core/picture.hpp"

namespace bw::me {

// Planes of the picture's size, with no gaps between rows.
struct DenseFlow {
    float *vectors;    // In pixels: a plane of x, and then one of y.
    float *confidence; // 0 to 1. May be null.
};

// Queues the work. The pictures were prepared for Goal::motion, and `target` is device memory.
void find_dense_flow(Batch &batch, const Settings &settings, const Picture &current,
                     const Picture &reference, DenseFlow target);

} // namespace bw::me
