// A plane of samples that searches read, with its edges repeated around it.
#pragma once

#include "me_core/geometry.h"
#include "runtime/prefetch.h"

BW_NAMESPACE_BEGIN(bw::me)

// A plane holds whole CTUs, and this many samples more on every side. Beyond the picture the rows
// and columns repeat, so a block that lies further out still is equal to one in the margin:
// clamping its position makes any vector safe and changes nothing.
BW_CONSTANT(kPlaneMargin, 32);
BW_CONSTANT(kMaxSearchDepth, 12);

typedef struct Plane {
    BW_GLOBAL uint8_t *origin; // Sample (0, 0). Each row's is aligned to 32 bytes.
    int stride;                // In samples.
    int width, height;
    int depth; // 8 in bytes; more in 16-bit words.
} Plane;

// The samples stored across a side of the picture, both margins included.
BW_FUNCTION int stored_side(int side) {
    return round_up(side, kCtuSize) + 2 * kPlaneMargin;
}

// For a run of up to kPlaneMargin samples that starts at `position`, along a picture's `side`.
BW_FUNCTION int clamp_to_margin(int position, int side) {
    return clamp_int(position, -kPlaneMargin, side);
}

BW_FUNCTION BW_GLOBAL uint8_t *row8(Plane plane, int y) {
    return plane.origin + (ptrdiff_t)y * plane.stride;
}

BW_FUNCTION BW_GLOBAL uint16_t *row16(Plane plane, int y) {
    return (BW_GLOBAL uint16_t *)plane.origin + (ptrdiff_t)y * plane.stride;
}

// The cache line of each of `rows` samples, from (x, y) down.
BW_KERNEL void prefetch_plane(Plane plane, int x, int y, int rows) {
    const int bytes = plane.depth > 8 ? 2 : 1;
    prefetch_rows(plane.origin + ((ptrdiff_t)y * plane.stride + x) * bytes,
                  (ptrdiff_t)plane.stride * bytes, rows);
}

// For a pass that takes CTUs in raster order, and is at number `ctu`.
BW_KERNEL void prefetch_coming_ctu(Plane plane, Layout layout, int ctu) {
    prefetch_plane(plane, (ctu % layout.ctu_columns + 2) * kCtuSize,
                   ctu / layout.ctu_columns * kCtuSize, kCtuSize);
}

// At any position.
BW_FUNCTION int sample_at(Plane plane, int x, int y) {
    x = clamp_int(x, 0, plane.width - 1);
    y = clamp_int(y, 0, plane.height - 1);
    return plane.depth == 8 ? row8(plane, y)[x] : row16(plane, y)[x];
}

BW_NAMESPACE_END
