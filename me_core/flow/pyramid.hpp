// Builds a picture's pyramid.
#pragma once

#include "me_core/flow/pyramid.h"

#include <array>

namespace bw {
class Batch;
}

namespace bw::me {

struct Pyramid {
    std::array<Level, kMaxLevels> levels; // Level 0 is the picture.
    int top;                              // The coarsest that was built.
    int cut_level;                        // Where scene cuts are judged.
};

// True motion needs all that coding does, and slopes at every level.
enum class PyramidUse { coding, true_motion };

// Queues the passes in `batch`, which owns the memory.
Pyramid build_pyramid(Batch &batch, const Plane &luma, PyramidUse use);

} // namespace bw::me
