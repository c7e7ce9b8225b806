// Gives the nodes that are hidden, leave the picture or have lost their match the motion of the
// surface that they lie on. docs/true-motion.md has the method.
#pragma once

#include "me_core/holes/holes.h"

namespace bw {
class Batch;
}

namespace bw::me {

inline std::size_t cells_of(const Flow &flow) {
    return std::size_t{1} * flow.columns * flow.rows;
}

struct FlowWithHoles {
    LevelPair pair;
    Plane guide; // The current picture's luma, with a sample a node.
    Flow forward;
    Flow backward; // On the same nodes. With no vectors, only the match tells of a hole.
    const DominantMotion *dominant;
    const uint32_t *evidence; // For that motion. May be null.
    int rounds;               // The second takes a vector around a corner.
};

struct TrustedFlow {
    Flow flow;
    Trust *trust; // One a node.
};

// Queues passes in `batch`, which owns the memory of the result.
TrustedFlow fill_holes(Batch &batch, const FlowWithHoles &holes);

} // namespace bw::me
