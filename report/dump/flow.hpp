// Turns a field's blocks into a regular grid of vectors.
#pragma once

#include <blockwarp/motion.h>

#include <vector>

namespace bw::report {

// Fills `flow`, of shape (ceil(height / step), ceil(width / step), 2), with the vector in pixels
// of the chosen block at each cell's top left, or with NaN where `direction` has none. Each vector
// is divided by the distance of its reference.
void fill_flow(const bw_field &field, int step, bw_direction direction, float *flow);

// A field's one direction on the coarsest grid that loses nothing: what the dense dumps hold.
struct FlowGrid {
    int step = 0; // Pixels.
    int rows = 0;
    int columns = 0;
    std::vector<float> vectors;

    // Throws if the field's blocks have more than one reference.
    void assign(const bw_field &field);
};

} // namespace bw::report
