// The planes that filters work on: me::Plane with 16-bit samples, whatever the picture's depth.
// Their margins mirror the picture, so that noise and texture go on there.
#pragma once

#include "base/component.h"
#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::temporal)

#ifndef __OPENCL_C_VERSION__
using namespace me;
#endif

BW_CONSTANT(kStep, 256); // One step of an 8-bit sample.
BW_CONSTANT(kMidSample, 0x8000);
BW_CONSTANT(kMaxSample, 0xffff);

// A pass that fills a plane, margins included, has an item for each run of a stored row.
BW_CONSTANT(kRun, 256);

BW_FUNCTION Grid stored_runs(Plane plane) {
    const Grid runs = {divide_up(plane.stride, kRun), stored_side(plane.height)};
    return runs;
}

// The place in the picture that any position along a side stands for.
BW_FUNCTION int mirrored(int position, int side) {
    const int turned = position < 0       ? -1 - position
                       : position >= side ? 2 * side - 1 - position
                                          : position;
    return clamp_int(turned, 0, side - 1);
}

// Its columns are `first` up to `last`.
typedef struct Run {
    int first, last;
} Run;

BW_FUNCTION Run stored_run(Plane plane, int index) {
    const int first = index * kRun - kPlaneMargin;
    const Run run = {first, min_int(first + kRun, plane.stride - kPlaneMargin)};
    return run;
}

// Stores a sample of such a plane at the component's depth.
BW_FUNCTION void store_wide(Component target, int x, int y, int sample) {
    const int bits = 16 - target.depth;
    store_sample(target, x, y,
                 min_int((sample + (1 << bits >> 1)) >> bits, (1 << target.depth) - 1));
}

// 2^bits / divisor, rounded down, for up to 19 bits and a divisor under 2^24. Vector units divide
// only floats; the added half keeps the quotient so far from a whole number that no device's
// rounding can change the result.
BW_FUNCTION int reciprocal(int divisor, int bits) {
    return (int)(((float)(1 << bits) + 0.5F) / (float)divisor);
}

BW_NAMESPACE_END
