// Where a frame's pixels go.
#ifndef BLOCKWARP_JPEG_GPU_TARGET_H
#define BLOCKWARP_JPEG_GPU_TARGET_H

#include "base/component.h"

BW_NAMESPACE_BEGIN(bw::jpeg)

typedef enum Output {
    kOutputRgb,   // Channels R, G and B.
    kOutputGray,  // One channel: the file's luma at full size, or else the luma of its RGB.
    kOutputPlanes // The three components of a YCbCr file, not upsampled.
} Output;

// Channels have the file's size and coordinates, so component_at(channel, x, y) is where its pixel
// (x, y) belongs. Orientation lies in the addressing: a mirror has a negative step or stride, and a
// quarter turn has them swapped.
typedef struct Target {
    Output output;
    Component channels[3];
    Component alpha; // Filled with 255, unless its `data` is null. Only with packed RGB.
} Target;

BW_NAMESPACE_END

#endif
