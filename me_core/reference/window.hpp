// The flow's primitives, as flow/window.h describes them, a byte at a time.
#pragma once

#include "me_core/flow/pyramid.h"
#include "runtime/team.h"

namespace bw::me {

BW_KERNEL uint32_t window_texture(Team team, BW_GLOBAL const uint8_t *current, int stride) {
    uint32_t sum = 0;
    for (int y = team.lane; y < kWindowSize; y += team.size)
        for (int x = 0; x < 2 * kWindowSize; ++x)
            sum += abs_int(current[y * stride + x] - kFlatSlope);
    return sum;
}

BW_KERNEL int rounded_average(int a, int b) {
    return (a + b + 1) >> 1;
}

BW_KERNEL uint32_t window_distance(Team team, BW_GLOBAL const uint8_t *current,
                                   BW_GLOBAL const uint8_t *reference, int stride, int half_x,
                                   int half_y) {
    uint32_t sum = 0;
    for (int y = team.lane; y < kWindowSize; y += team.size) {
        for (int x = 0; x < 2 * kWindowSize; ++x) {
            const int upper = y * stride + x;
            const int lower = upper + half_y * stride;
            const int match =
                rounded_average(rounded_average(reference[upper], reference[upper + 2 * half_x]),
                                rounded_average(reference[lower], reference[lower + 2 * half_x]));
            sum += abs_int(current[upper] - match);
        }
    }
    return sum;
}

} // namespace bw::me
