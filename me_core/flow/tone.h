// A picture's tone curve, which spreads the sample values that the picture uses over the 8 bits
// that motion is measured on. docs/true-motion.md has the reasons.
#ifndef BLOCKWARP_ME_CORE_FLOW_TONE_H
#define BLOCKWARP_ME_CORE_FLOW_TONE_H

#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kToneBins, 256);
BW_CONSTANT(kToneSamples, 1024);

// It takes samples that are scaled to 16 bits, and is linear within each bin.
typedef struct ToneCurve {
    int32_t origin, log2_bin; // Where the first bin begins, and how wide bins are.
    int32_t faint_gradient; // The length of a Sobel gradient that gives half a slope's full swing.
    int32_t is_plain;       // 1 if the curve only rounds to the top 8 bits.
    int32_t edges[kToneBins + 1]; // The result at the start of each bin, in 256ths.
} ToneCurve;

// Fits the curve to the histogram of a sparse sample of the picture. There is one item.
typedef struct TonePass {
    Grid grid;
    Plane luma;
    BW_GLOBAL ToneCurve *curve; // Out.
} TonePass;

typedef struct ToneScratch {
    uint32_t counts[kToneBins];
    uint16_t samples[kToneSamples], neighbours[kToneSamples];
    int32_t lane_sums[kMaxTeamSize];
} ToneScratch;

// Fills an 8-bit plane, margins included, from one of its size. An item is a run of a stored row.
BW_CONSTANT(kNarrowRun, 512);

typedef struct NarrowPass {
    Grid grid;
    Plane source, target;
    BW_GLOBAL const ToneCurve *curve; // Null rounds to the top 8 bits.
} NarrowPass;

BW_NAMESPACE_END

#endif
