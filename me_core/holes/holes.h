// What the passes that fill a flow's holes hand to one another.
#pragma once

#include "me_core/flow/flow.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kNodeRun, 32); // The nodes of one row that a team takes.
BW_CONSTANT(kFullTrust, 255);

BW_FUNCTION Grid runs_of(Flow flow) {
    const Grid runs = {divide_up(flow.columns, kNodeRun), flow.rows};
    return runs;
}

// Read it member by member, because Mesa 22.3 gives wrong results with a copy of so small a struct.
typedef struct Trust {
    uint8_t sureness; // That the node's vector is right: 0 to kFullTrust.
    uint8_t match;    // The share of the node's texture that is found in the reference, likewise.
    uint8_t is_plain; // 1 if the node keeps its vector, since nothing speaks against it.
    uint8_t unused;
} Trust;

// x and y are those of a vector, times the weight. A node's weight has this many bits of fraction,
// or its rounding would be a share of a long vector.
BW_CONSTANT(kWeightBits, 12);
typedef struct __attribute__((aligned(16))) WeightedVector {
    int32_t x, y, weight;
    // How many 256ths pass between this node and the one to its left, and the one above.
    uint16_t carry_left, carry_above;
} WeightedVector;

BW_CONSTANT(kRegionNodes, 16); // Along a side.
BW_CONSTANT(kTrendBits, 6);

// How a region's vectors change from one node to the next, in flow units with kTrendBits of
// fraction. A region has two: one along rows, and then one along columns.
typedef struct Trend {
    int32_t x, y;
} Trend;

BW_NAMESPACE_END
