// Turns a field's blocks, or its dense flow, into a regular grid of vectors.
#pragma once

#include <blockwarp/motion.h>

#include <vector>

namespace bw::me {
struct Field;
}

namespace bw::report {

// A field whose `dense` planes have a vector for every `dense_step`th pixel.
struct FieldView : bw_field {
    int dense_step = 1;
};

// With the dense flow that dense=auto keeps for dumps and overlays.
FieldView view_with_dense_flow(const me::Field &field);

// As bw_field_flow(). It takes the dense flow if that has a vector at every `step`th pixel.
void fill_flow(const FieldView &field, int step, bw_direction direction, float *flow);

// A field's one direction on the coarsest grid that loses nothing: what the dense dumps hold.
struct FlowGrid {
    int step = 0; // Pixels.
    int rows = 0;
    int columns = 0;
    std::vector<float> vectors;

    // Dense flow is taken at every `dense_step`th pixel. Throws if the field's blocks have more
    // than one reference.
    void assign(const FieldView &field, int dense_step);
};

} // namespace bw::report
