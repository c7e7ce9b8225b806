// Follows the motion between two pictures from coarse to fine. docs/true-motion.md has the method.
//
// Each function queues passes in `batch`, which owns the memory of what it returns.
#pragma once

#include "me_core/flow/pyramid.hpp"
#include "me_core/flow/scan.h"

namespace bw::me {

struct FlowSearch {
    const Pyramid &current, &reference;
    int range;                    // In pixels.
    const Match *seeds = nullptr; // More vectors to try: the table of a fixed grid of 8x8.
    int in_lockstep = 1;          // The searches that share each of its launches.
};

// Fills in the pass's grid, parts and keys, and runs it.
void run_scan(Batch &batch, ScanPass pass);

struct Motion {
    Flow flow; // A vector for each 4x4 cell.
    const DominantMotion *dominant;
    const uint32_t *evidence; // For that motion: see evidence.h.
};

Motion find_motion(Batch &batch, const FlowSearch &search);

struct FlowTable {
    Layout layout;
    int subpel;                // Steps a pixel.
    bool has_other_references; // Whether other references compete for each PU.
    Match *matches;            // Out, one a slot.
};

// The costs rank partitions and references, and mean nothing else.
void tabulate_flow(Batch &batch, const FlowSearch &search, const Flow &flow,
                   const FlowTable &table);

} // namespace bw::me
