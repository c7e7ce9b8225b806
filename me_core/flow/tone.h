// A picture's tone curve, which spreads the sample values that the picture uses over the 8 bits
// that motion is measured on. docs/true-motion.md has the reasons.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kToneBins, 256);

// It takes samples that are scaled to 16 bits, and is linear within each bin.
typedef struct ToneCurve {
    int32_t origin, log2_bin; // Where the first bin begins, and how wide bins are.
    int32_t faint_gradient; // The length of a Sobel gradient that gives half a slope's full swing.
    int32_t is_plain;       // 1 if the curve only rounds to the top 8 bits.
    int32_t edges[kToneBins + 1]; // The result at the start of each bin, in 256ths.
} ToneCurve;

// For a sample that is scaled to 16 bits.
BW_KERNEL uint8_t toned_sample(BW_GLOBAL const ToneCurve *curve, int sample) {
    const int log2_bin = curve->log2_bin;
    const int position = clamp_int(sample - curve->origin, 0, (kToneBins << log2_bin) - 1);
    const int bin = position >> log2_bin;
    const int rise = (curve->edges[bin + 1] - curve->edges[bin]) * (position - (bin << log2_bin));
    return (uint8_t)min_int((curve->edges[bin] + (rise >> log2_bin) + 128) >> 8, 255);
}

BW_NAMESPACE_END
