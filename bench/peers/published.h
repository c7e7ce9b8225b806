// The published mapping, as far as CUDA and OpenCL share it: a thread block for each block of the
// whole CTUs, a thread for each candidate, and a reduction. It has no rate term.
#ifndef BLOCKWARP_BENCH_PEERS_PUBLISHED_H
#define BLOCKWARP_BENCH_PEERS_PUBLISHED_H

#include "me_core/passes/exhaustive.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kPublishedRange, kPlaneMargin); // It reads the planes without clamping.
BW_CONSTANT(kPublishedThreads, 256);

typedef struct PublishedPass {
    Plane current, reference;
    int width, height;        // Of a block.
    BW_GLOBAL uint64_t *keys; // Out: each block's least candidate_key(), in raster order.
} PublishedPass;

BW_FUNCTION Grid published_grid(const PublishedPass *pass) {
    const Grid grid = {round_up(pass->current.width, kCtuSize) / pass->width,
                       round_up(pass->current.height, kCtuSize) / pass->height};
    return grid;
}

// Among one thread's candidates.
BW_FUNCTION uint64_t least_published_key(const PublishedPass *pass, int column, int row,
                                         int thread) {
    const int side = 2 * kPublishedRange + 1;
    const int left = column * pass->width;
    const int top = row * pass->height;
    uint64_t least = UINT64_MAX;
    for (int candidate = thread; candidate < side * side; candidate += kPublishedThreads) {
        const int dx = candidate % side - kPublishedRange;
        const int dy = candidate / side - kPublishedRange;
        uint32_t sad = 0;
        for (int y = top; y < top + pass->height; ++y) {
            BW_GLOBAL const uint8_t *block = row8(pass->current, y) + left;
            BW_GLOBAL const uint8_t *moved = row8(pass->reference, y + dy) + left + dx;
            for (int x = 0; x < pass->width; ++x)
                sad += abs(block[x] - moved[x]);
        }
        least = min_u64(least, candidate_key(sad, candidate_rank(dx, dy, kPublishedRange)));
    }
    return least;
}

BW_NAMESPACE_END

#endif
