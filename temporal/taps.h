// The Lanczos filter that resamples pictures.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kTaps, 8);
BW_CONSTANT(kTapsBefore, 3);
BW_CONSTANT(kTapBits, 10);  // The taps of a phase add up to 2 to this power.
BW_CONSTANT(kPhaseBits, 6); // Positions count 64ths of a sample.
BW_CONSTANT(kPhases, 1 << kPhaseBits);

typedef struct __attribute__((aligned(16))) Taps {
    int16_t weights[kTaps];
} Taps;

BW_FUNCTION int after_taps(int sum) {
    return (sum + (1 << kTapBits >> 1)) >> kTapBits;
}

BW_NAMESPACE_END
