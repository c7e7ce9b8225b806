// The small copy of a picture that scene cuts are judged on.
#ifndef BLOCKWARP_ME_CORE_CUT_THUMBNAIL_H
#define BLOCKWARP_ME_CORE_CUT_THUMBNAIL_H

#include "base/component.h"
#include "me_core/flow/pyramid.h"
#include "me_core/flow/tone.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kThumbnailSide, 224); // The most samples along a side.
BW_CONSTANT(kColourLattice, 16);  // Colour is sampled at this many places along each side.

// Blue and red less luma, on the scale of chroma at 16 bits.
typedef struct MeanColour {
    int32_t blue, red;
} MeanColour;

typedef struct Thumbnail {
    Plane brightness;   // Luma as it came, scaled to 16 bits.
    Level fine, coarse; // After the tone curve: at the size of `brightness`, and at half of that.
    BW_GLOBAL MeanColour *colour;
    int factor; // A sample stands for a square of this side, which is 1 or even.
    int source_depth;
} Thumbnail;

// Averages squares of the picture's top field alone, so that no thumbnail mixes two shots. An item
// is a run of one row of the thumbnail. One more row of items finds the mean colour.
typedef struct ThumbnailPass {
    Grid grid;
    Plane luma;
    BW_GLOBAL const ToneCurve *curve;
    Component colours[3]; // Y, U and V; or R, G and B. They have no data in a gray picture.
    int is_rgb;
    Thumbnail thumbnail; // Out: `brightness`, the luma of `fine`, and `colour`.
} ThumbnailPass;

BW_CONSTANT(kThumbnailRun, 256); // The most columns of the picture that an item covers.

typedef struct ThumbnailScratch {
    uint32_t columns[kThumbnailRun];
    uint16_t means[kThumbnailRun];
} ThumbnailScratch;

// Where the lattice samples a side of `samples`. On a side of kColourLattice it takes every sample.
BW_FUNCTION int colour_position(int point, int samples) {
    return (2 * point + 1) * samples / (2 * kColourLattice);
}

BW_NAMESPACE_END

#endif
