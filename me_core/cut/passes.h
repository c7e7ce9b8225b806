// The parameters of the passes that score a scene cut. cut/cut.cpp puts them in order.
#ifndef BLOCKWARP_ME_CORE_CUT_PASSES_H
#define BLOCKWARP_ME_CORE_CUT_PASSES_H

#include "me_core/cut/thumbnail.h"
#include "me_core/flow/flow.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kFullCutScore, 10000);

// A cut window is 8x8 samples of the coarse thumbnail, and so four cells of 8x8 in the fine one.
BW_CONSTANT(kCutWindowSize, 2 * kWindowSize);

// How a window's brightness differs from that at the same place of the reference, on the scale of
// 16 bits. Most of it is measured on the means of 16 squares, in which noise is weak.
typedef struct WindowChange {
    int32_t mean, reference_mean;
    uint32_t variance, reference_variance;
    int32_t covariance;
    // Squared differences:
    uint32_t coarse; // The mean of those between the squares' means.
    uint32_t fine;  // The mean of those between the samples, once the squares' means are taken out.
    uint32_t least; // That of the sample that has changed least.
    uint32_t peak;  // That between the two brightest samples.
    uint32_t moved; // The mean of those between the samples, after the window's motion.
    int32_t equal;  // How many samples differ by no more than the pass's `least_change`.
} WindowChange;

// How much of a window's corners and texture is found again in the reference. A straight edge
// counts for nothing, since unrelated pictures have those in common.
typedef struct WindowMatch {
    int32_t detail;          // All that could match.
    int32_t at_rest, moving; // The parts of it that do.
    int32_t agreement;       // Of the scan's vectors around with that motion, in 256ths.
} WindowMatch;

typedef struct CutWindow {
    WindowChange change;
    WindowMatch match;
    int32_t area; // Its samples that lie in the thumbnail.
    // 1 if it is at the top or the bottom, and moves at most slowly sideways.
    int32_t may_be_ticker;
} CutWindow;

// An item is a cut window.
typedef struct CutWindowPass {
    Grid grid;
    Thumbnail current, reference;
    Flow scanned;                 // Each window's best match in the coarse thumbnail.
    BW_GLOBAL CutWindow *windows; // Out, one an item.
    int least_change;             // As in CutScorePass.
} CutWindowPass;

// Sums of the products of two slopes' components. `xy` has both of its products.
typedef struct SlopeTensor {
    int xx, xy, yy;
} SlopeTensor;

typedef struct SlopeTensors {
    SlopeTensor ours, theirs, shared;
} SlopeTensors;

typedef struct CutWindowScratch {
    Vector vectors[4];                 // One a cell.
    SlopeTensors rows[4][kWindowSize]; // Of each cell's rows.
} CutWindowScratch;

// There is one item.
typedef struct CutScorePass {
    Grid grid;
    BW_GLOBAL const CutWindow *windows;
    BW_GLOBAL const MeanColour *colour;
    BW_GLOBAL const MeanColour *reference_colour;
    BW_GLOBAL int32_t *score; // Out: 0 to kFullCutScore.
    int window_count;
    int least_change; // On the scale of 16 bits. Rounding and compression may cause anything less.
    int text_change;  // On the same scale. Noise never changes a window this much, but text does.
} CutScorePass;

// The rows of passes/list.h.
#define BW_ME_CUT_PASSES(X)                                                                        \
    X(ThumbnailPass, average_thumbnail_run, 32, ThumbnailScratch)                                  \
    X(CutWindowPass, compare_cut_window, 32, CutWindowScratch)                                     \
    X(CutScorePass, score_cut_windows, 32, NoScratch)

BW_NAMESPACE_END

#endif
