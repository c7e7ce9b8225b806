// The small copy of a picture that scene cuts are judged on.
#pragma once

#include "me_core/flow/pyramid.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kFullCutScore, 10000);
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

BW_NAMESPACE_END
