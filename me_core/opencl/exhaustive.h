// What the host and exhaustive.cl agree on.
#pragma once

#include "me_core/passes/exhaustive.h"

BW_NAMESPACE_BEGIN(bw::me::opencl)

BW_CONSTANT(kRegionSize, 16);
BW_CONSTANT(kRegions, 16); // In a CTU.
BW_CONSTANT(kStack, 4);    // The candidates that a lane measures in a round.

// A wide search is too long for one launch even in one CTU. So a launch runs some of the rounds,
// and keeps those matches of the earlier rounds that are better than its own.
typedef struct ExhaustiveRounds {
    ExhaustivePass pass;
    int first, end;
} ExhaustiveRounds;

BW_FUNCTION int stack_count(int range) {
    const int side = 2 * range + 1;
    return side * divide_up(side, kStack);
}

BW_NAMESPACE_END
