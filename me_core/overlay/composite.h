// Compositing: blends a list of primitives into a picture of any format.
#ifndef BLOCKWARP_ME_CORE_OVERLAY_COMPOSITE_H
#define BLOCKWARP_ME_CORE_OVERLAY_COMPOSITE_H

#include "base/component.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

// Primitives are sorted into square bins, and a bin is an item of the pass.
BW_CONSTANT(kBinSize, 32);

// Lengths count 128ths of a pixel and opacities 128ths, so a distance to an edge is a coverage.
BW_CONSTANT(kUnitBits, 7);
BW_CONSTANT(kUnit, 1 << kUnitBits);
BW_CONSTANT(kInkBits, 8);        // Red, green and blue run from 0 to 1 << kInkBits.
BW_CONSTANT(kDirectionBits, 12); // A direction has length 1 << kDirectionBits.

// An arrowhead's half angle, 25 degrees, in 256ths.
BW_CONSTANT(kHeadSine, 108);
BW_CONSTANT(kHeadCosine, 232);

typedef struct Ink {
    uint16_t red, green, blue, opacity;
} Ink;

typedef struct Arrow {
    int tip_x, tip_y;
    int16_t direction_x, direction_y;
    int length;
    int head_length; // 0 leaves a plain line.
    int half_width;  // Of the shaft.
    int outline;     // The width of the dark rim that sets it off from any background.
} Arrow;

typedef enum Shape { kBox, kArrow } Shape;

typedef struct Primitive {
    Shape shape;
    uint16_t left, top, right, bottom; // In pixels: the box, or the arrow's bounds. Half open.
    Ink ink;
    Arrow arrow;
} Primitive;

// A component's value for an ink, scaled to 16 bits: offset + red * ink.red + and so on, with the
// ink's colours counted from 0 to 1.
typedef struct ColourWeights {
    int red, green, blue, offset;
} ColourWeights;

typedef struct CompositePass {
    Grid grid; // Of bins.
    int component_count;
    Component canvas[3];
    ColourWeights weights[3];
    int is_rgb;
    int gray_under; // Makes the picture gray first, where its colours would falsify the overlay's.
    BW_GLOBAL const Primitive *primitives;
    // Bin n holds the primitives entries[starts[n]] up to entries[starts[n + 1]], bottom first.
    BW_GLOBAL const uint32_t *starts;
    BW_GLOBAL const uint32_t *entries;
} CompositePass;

// All of a bin's primitives, blended: premultiplied red, green and blue, and alpha.
typedef struct CompositeScratch {
    uint16_t layer[4][kBinSize][kBinSize];
    uint16_t half_row[kBinSize / 2];
} CompositeScratch;

BW_NAMESPACE_END

#endif
