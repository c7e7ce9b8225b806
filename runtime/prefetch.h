// Asks a CPU's caches for a rectangle that will soon be read. Its own prefetcher follows rows, and
// so is late for work that goes down a block. Elsewhere this does nothing.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw)

// The rectangle need not lie in memory that can be read.
BW_KERNEL void prefetch_rows(BW_GLOBAL const uint8_t *corner, ptrdiff_t stride, int row_bytes,
                             int rows) {
#ifdef BW_HAS_VECTORS
    constexpr int kCacheLine = 64;
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < row_bytes; x += kCacheLine)
            __builtin_prefetch(corner + y * stride + x, 0, 2);
#else
    (void)corner;
    (void)stride;
    (void)row_bytes;
    (void)rows;
#endif
}

BW_NAMESPACE_END
