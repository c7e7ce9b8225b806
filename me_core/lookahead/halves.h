// A picture at half its size, as an encoder's lookahead sees it, and the cost of its 8x8 blocks.
//
// A sample is the mean of 2x2 pixels. There are four planes, one for each pixel that those squares
// can start at, so a vector's half samples need no filter. Quarter samples are the mean of two.
#pragma once

#include "me_core/cost.h"
#include "me_core/plane.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMaxLookaheadReach, 17);
BW_CONSTANT(kHalfPhases, 4);
BW_CONSTANT(kTileSamples, kTileSize *kTileSize);

// bw_block_cost.
typedef struct __attribute__((aligned(8))) BlockCost {
    Vector vector;
    uint32_t cost;
} BlockCost;

// In 256ths of a step of an 8-bit sample.
typedef struct Exposure {
    int32_t mean;
    int32_t contrast; // The mean distance from `mean`.
} Exposure;

// Planes of one size: the newest picture's, and those of the pictures before it by their distance.
typedef struct RecentPlanes {
    Plane shape; // Without samples.
    BW_GLOBAL uint8_t *origins[kMaxLookaheadReach + 1];
} RecentPlanes;

// Searches are numbered: from the newest picture to the one before it, from that one to the
// newest, then the same for a distance of 2, and so on.
BW_FUNCTION int search_number(int distance, bool is_forward) {
    return 2 * (distance - 1) + is_forward;
}

BW_FUNCTION int current_of_search(int search) {
    return search % 2 * (search / 2 + 1);
}

BW_FUNCTION int reference_of_search(int search) {
    return (1 - search % 2) * (search / 2 + 1);
}

BW_FUNCTION Plane recent_plane(const RecentPlanes *planes, int distance) {
    Plane plane = planes->shape;
    plane.origin = planes->origins[distance];
    return plane;
}

// The four planes follow one another, and have 16-bit samples at any depth.
BW_FUNCTION BW_GLOBAL uint16_t *half_row(Plane halves, int phase, int y) {
    return row16(halves, phase * stored_side(halves.height) + y);
}

// (x, y) counts half samples.
BW_FUNCTION BW_GLOBAL const uint16_t *half_block(Plane halves, int x, int y) {
    return half_row(halves, (x & 1) + 2 * (y & 1), clamp_to_margin(y >> 1, halves.height)) +
           clamp_to_margin(x >> 1, halves.width);
}

// The block at (x, y), moved by the vector.
BW_KERNEL void fetch_half_block(Plane halves, int x, int y, Vector vector, int16_t *samples) {
    BW_GLOBAL const uint16_t *low =
        half_block(halves, 2 * x + (vector.x >> 1), 2 * y + (vector.y >> 1));
    BW_GLOBAL const uint16_t *high =
        half_block(halves, 2 * x + ((vector.x + 1) >> 1), 2 * y + ((vector.y + 1) >> 1));
    BW_UNROLL
    for (int row = 0; row < kTileSize; ++row)
        for (int i = 0; i < kTileSize; ++i)
            samples[row * kTileSize + i] =
                (int16_t)((low[row * halves.stride + i] + high[row * halves.stride + i] + 1) >> 1);
}

BW_KERNEL int half_block_satd(const int16_t *block, const int16_t *predicted) {
    uint32_t sum = 0;
    BW_UNROLL
    for (int cell = 0; cell < 4; ++cell) {
        const int corner = cell / 2 * kCellSize * kTileSize + cell % 2 * kCellSize;
        int differences[kCellSize * kCellSize];
        BW_UNROLL
        for (int i = 0; i < kCellSize * kCellSize; ++i) {
            const int place = corner + i / kCellSize * kTileSize + i % kCellSize;
            differences[i] = block[place] - predicted[place];
        }
        sum += cell_distortion(kSatd, differences);
    }
    return (int)sum;
}

BW_NAMESPACE_END
