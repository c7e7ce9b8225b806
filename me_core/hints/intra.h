// A rough intra cost: the least SATD of five of HEVC's predictions, unfiltered, from the source
// samples above and left of a CU.
#pragma once

#include "me_core/cost.h"
#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef enum IntraGuess {
    kPlanar,
    kVertical,
    kHorizontal,
    kDownRight,
    kDownLeft,
    kIntraGuesses
} IntraGuess;

// The cell at (left, top) of the CU whose first sample is `corner`.
BW_KERNEL uint32_t intra_cell(BW_GLOBAL const uint8_t *corner, ptrdiff_t stride, int side,
                              int reach, int left, int top, IntraGuess guess) {
    BW_GLOBAL const uint8_t *above = corner - stride;
    int differences[16];
    BW_UNROLL
    for (int i = 0; i < 16; ++i) {
        const int x = left + i % 4;
        const int y = top + i / 4;
        const int beside = corner[y * stride - 1];
        int predicted = guess == kVertical ? above[x] : beside;
        if (guess == kPlanar)
            predicted = ((side - 1 - x) * beside + (x + 1) * above[side] +
                         (side - 1 - y) * above[x] + (y + 1) * corner[side * stride - 1] + side) >>
                        (floor_log2((uint32_t)side) + 1);
        if (guess == kDownRight)
            predicted = x >= y ? above[x - y - 1] : corner[(y - x - 1) * stride - 1];
        if (guess == kDownLeft)
            predicted = above[min_int(x + y + 1, reach)];
        differences[i] = corner[y * stride + x] - predicted;
    }
    return cell_distortion(kSatd, differences);
}

BW_KERNEL uint32_t intra_distortion(Plane plane, Team team, Rectangle area) {
    BW_GLOBAL const uint8_t *corner = row8(plane, area.y) + area.x;
    const int reach = plane.width - area.x + kTileSize; // Within the margin.
    const int across = area.width / kCellSize;
    uint64_t least = UINT64_MAX;
    BW_UNROLL
    for (int guess = 0; guess < kIntraGuesses; ++guess) {
        uint64_t sum = 0;
        for (int cell = team.lane; cell < across * across; cell += team.size)
            sum += intra_cell(corner, plane.stride, area.width, reach, cell % across * kCellSize,
                              cell / across * kCellSize, (IntraGuess)guess);
        least = min_u64(least, team_sum(team, sum));
    }
    return (uint32_t)least;
}

BW_NAMESPACE_END
