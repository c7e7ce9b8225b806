// Motion compensation: replaces one component of a picture by its prediction, or by the residual.
#ifndef BLOCKWARP_ME_CORE_OVERLAY_PREDICTION_H
#define BLOCKWARP_ME_CORE_OVERLAY_PREDICTION_H

#include "base/component.h"
#include "me_core/cost.h"
#include "me_core/geometry.h"
#include "me_core/interpolation.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kChromaTaps, 4);

// Blocks are predicted in patches of this size at most, which bounds the scratch memory.
BW_CONSTANT(kPatchWidth, 32);
BW_CONSTANT(kPatchHeight, 16);

typedef struct PredictedBlock {
    uint16_t x, y;
    uint8_t width, height;
    uint8_t count;     // 1, or 2 predictions that are averaged.
    uint8_t source[2]; // Indices of the pass's references.
    Vector vector[2];
} PredictedBlock;

typedef struct PredictionPass {
    Grid grid; // A column a block, and one row.
    BW_GLOBAL const PredictedBlock *blocks;
    Component canvas;
    Component references[kMaxReferences]; // Of the canvas's size and depth.
    int taps;                             // kLumaTaps or kChromaTaps.
    int residual;                         // If so, it is shown around the middle value...
    int lowest, highest;                  // ...and within these.
} PredictionPass;

// Sets a component to the middle value: the residual where there is no reference.
typedef struct NoResidualPass {
    Grid grid; // One column, and the component's rows.
    Component canvas;
} NoResidualPass;

typedef struct PredictionScratch {
    int window[kPatchHeight + kLumaTaps - 1][kPatchWidth + kLumaTaps];
    int rows_filtered[kPatchHeight + kLumaTaps - 1][kPatchWidth];
    int sum[kPatchHeight][kPatchWidth];
} PredictionScratch;

// HEVC's chroma filters (ITU-T H.265, 8.5.3.3.3.2) for eighths of a sample, packed like luma's.
BW_FUNCTION uint64_t chroma_filter(int fraction) {
    return fraction == 0   ? 0x00004000U  //  0, 64,  0,  0
           : fraction == 1 ? 0xfe0a3afeU  // -2, 58, 10, -2
           : fraction == 2 ? 0xfe1036fcU  // -4, 54, 16, -2
           : fraction == 3 ? 0xfc1c2efaU  // -6, 46, 28, -4
           : fraction == 4 ? 0xfc2424fcU  // -4, 36, 36, -4
           : fraction == 5 ? 0xfa2e1cfcU  // -4, 28, 46, -6
           : fraction == 6 ? 0xfc3610feU  // -2, 16, 54, -4
                           : 0xfe3a0afeU; // -2, 10, 58, -2
}

BW_NAMESPACE_END

#endif
