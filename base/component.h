// One colour component of a picture, addressed alike in planar, semi-planar and packed formats.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw)

typedef struct Component {
    BW_GLOBAL uint8_t *data; // The top left sample.
    int64_t stride_bytes;
    int step_bytes;               // From a sample to its right neighbour.
    int width, height;            // In samples.
    int log2_step_x, log2_step_y; // Subsampling.
    int depth;                    // Above 8, samples are 16-bit words...
    int shift;                    // ...with this many unused bits below them.
} Component;

BW_FUNCTION BW_GLOBAL uint8_t *component_at(Component component, int x, int y) {
    return component.data + y * component.stride_bytes + (int64_t)x * component.step_bytes;
}

// Stray bits above the depth saturate the sample, so that no sum can outgrow its budget.
BW_FUNCTION int load_sample(Component component, int x, int y) {
    BW_GLOBAL const uint8_t *sample = component_at(component, x, y);
    if (component.depth == 8)
        return *sample;
    const int word = *(BW_GLOBAL const uint16_t *)sample;
    return min_int(word >> component.shift, (1 << component.depth) - 1);
}

BW_FUNCTION void store_sample(Component component, int x, int y, int value) {
    BW_GLOBAL uint8_t *sample = component_at(component, x, y);
    if (component.depth == 8)
        *sample = (uint8_t)value;
    else
        *(BW_GLOBAL uint16_t *)sample = (uint16_t)(value << component.shift);
}

BW_NAMESPACE_END
