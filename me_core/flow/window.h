// How well a window matches, from the back end's two primitives. Each returns the calling lane's
// share of a sum over 8 rows of 16 bytes, those of `current` aligned to 4 and the others to 2:
//
//     window_texture(team, current, stride)
//         |current - kFlatSlope|
//     window_distance(team, current, reference, stride, half_x, half_y)
//         |current - reference|, where half_x = 1 first averages the reference with its bytes two
//         to the right, and half_y = 1 then averages that with the row below, each rounding up.
#pragma once

#include "me_core/flow/flow.h"

#if defined(__OPENCL_C_VERSION__) || defined(__CUDACC__)
#include "me_core/flow/packed_window.h"
#elif defined(BW_HAS_VECTORS)
#include "me_core/simd/window.hpp"
#else
#include "me_core/reference/window.hpp"
#endif

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kWindowSteps, 512); // What a lone lane's window_distance() adds to LaunchShape::steps.

// The lane's part of a team that measures several windows at once. It has no team's functions.
BW_KERNEL Team part_of(Team team, int lanes) {
    Team part = team;
    part.size = min_int(team.size, lanes);
    part.lane = team.lane % part.size;
    return part;
}

// What a flat reference would score: the yardstick for a window's mismatch.
BW_KERNEL int texture_of(Team team, Level level, Corner window) {
    return (int)team_sum(
        team, window_texture(team, slopes_at(level, window.x, window.y), slope_stride(level)));
}

// The calling lane's share of the mismatch at the nearest half sample.
BW_KERNEL uint32_t mismatch_share(Team team, const LevelPair *pair, Corner window, Vector vector) {
    const Plane luma = pair->reference.luma;
    const int halves_x = shift_rounded(vector.x, kFlowBits - 1);
    const int halves_y = shift_rounded(vector.y, kFlowBits - 1);
    const int x = clamp_int(window.x + (halves_x >> 1), -kSlopeMargin, luma.width);
    const int y = clamp_int(window.y + (halves_y >> 1), -kSlopeMargin, luma.height);
    return window_distance(team, slopes_at(pair->current, window.x, window.y),
                           slopes_at(pair->reference, x, y), slope_stride(pair->current),
                           halves_x & 1, halves_y & 1);
}

BW_KERNEL int mismatch_of(Team team, const LevelPair *pair, Corner window, Vector vector) {
    return (int)team_sum(team, mismatch_share(team, pair, window, vector));
}

BW_NAMESPACE_END
