// A frame's neighbours, which are called layers once they are aligned with it.
#pragma once

#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kMaxRadius, 8);
BW_CONSTANT(kMaxLayers, 2 * kMaxRadius);

// Layers are numbered from the nearest earlier frame outwards, and then from the nearest later one.
typedef struct Admission {
    int32_t is_usable[kMaxLayers]; // Neither beyond a cut nor a repeat, which has the same noise.
    int32_t nearest[2];            // Two usable layers, one on each side if it can be; or -1.
} Admission;

// One component of all the layers, a plane after another in one buffer.
typedef struct Layers {
    Plane first;
    int count;
    BW_GLOBAL const Admission *admission;
} Layers;

BW_FUNCTION Plane layer_at(Layers layers, int index) {
    Plane plane = layers.first;
    plane.origin += (ptrdiff_t)index * 2 * plane.stride * stored_side(plane.height);
    return plane;
}

BW_NAMESPACE_END
