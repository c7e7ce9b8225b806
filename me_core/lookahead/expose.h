// Measures a picture's brightness and contrast, which a fade changes. There is one item.
#pragma once

#include "me_core/lookahead/halves.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct ExposePass {
    Grid grid;
    Plane small; // Of 8 bits.
    BW_GLOBAL Exposure *exposure;
} ExposePass;

BW_KERNEL int mean_distance(Plane plane, Team team, int from) {
    uint64_t sum = 0;
    for (int y = 0; y < plane.height; ++y)
        for (int x = team.lane; x < plane.width; x += team.size)
            sum += (uint64_t)abs_int(256 * row8(plane, y)[x] - from);
    return (int)(team_sum(team, sum) / (uint64_t)(plane.width * plane.height));
}

BW_KERNEL void measure_exposure(const ExposePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                                int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    const int mean = mean_distance(pass->small, team, 0);
    const int contrast = mean_distance(pass->small, team, mean);
    if (team.lane == 0) {
        pass->exposure->mean = mean;
        pass->exposure->contrast = contrast;
    }
}

BW_PASS(ExposePass, measure_exposure, 32, NoScratch)

BW_NAMESPACE_END
