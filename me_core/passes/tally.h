// Sums the motion and the distortion of each CTU's chosen blocks.
#pragma once

#include "me_core/passes/partition.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMotionUnitsPerPixel, 64);

// Sums over chosen blocks.
typedef struct Tally {
    uint64_t motion; // Of area times length, the length in kMotionUnitsPerPixel.
    uint64_t distortion;
} Tally;

typedef struct TallyPass {
    Grid grid; // 1 by CTUs.
    Layout layout;
    CostModel model;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const Match *matches;
    BW_GLOBAL Tally *tallies; // Out, one a CTU.
} TallyPass;

BW_KERNEL Rectangle clip_to_picture(Layout layout, Rectangle area) {
    const Rectangle clipped = {area.x, area.y, min_int(area.width, layout.width - area.x),
                               min_int(area.height, layout.height - area.y)};
    return clipped;
}

BW_KERNEL uint32_t vector_length(Vector vector) {
    const uint32_t scale = kMotionUnitsPerPixel / 4;
    const uint32_t square = (uint32_t)(vector.x * vector.x + vector.y * vector.y) * scale * scale;
    const uint32_t root = floor_sqrt(square);
    return root + (square - root * root > root);
}

BW_KERNEL void tally_ctu(const TallyPass *pass, Team team, BW_LOCAL NoScratch *scratch, int column,
                         int ctu) {
    (void)scratch;
    (void)column;
    Tally tally = {0, 0};
    for (int i = team.lane; i < pass->partitions[ctu].listed_count; i += team.size) {
        const ListedUnit listed = listed_unit(pass->layout, pass->partitions, ctu, i);
        if (listed.chosen) {
            const Rectangle area = clip_to_picture(pass->layout, listed.unit.area);
            const Match match = pass->matches[listed.index];
            tally.motion += (uint64_t)vector_length(match.vector) * area.width * area.height;
            tally.distortion += distortion_of(pass->model, match);
        }
    }
    tally.motion = team_sum(team, tally.motion);
    tally.distortion = team_sum(team, tally.distortion);
    if (team.lane == 0)
        pass->tallies[ctu] = tally;
}

BW_PASS(TallyPass, tally_ctu, 32, NoScratch)

BW_NAMESPACE_END
