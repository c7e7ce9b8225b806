// Asks a CPU's caches for a column that will soon be read. Its own prefetcher follows rows, and
// so is late for work that goes down a block. Elsewhere this does nothing.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw)

// A cache line in each row, from `top` down. They need not lie in memory that can be read.
BW_KERNEL void prefetch_rows(BW_GLOBAL const uint8_t *top, ptrdiff_t stride, int rows) {
#ifdef BW_HAS_VECTORS
    for (int y = 0; y < rows; ++y)
        __builtin_prefetch(top + y * stride, 0, 2);
#else
    (void)top;
    (void)stride;
    (void)rows;
#endif
}

BW_NAMESPACE_END
