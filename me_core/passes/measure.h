// Works out the cost of each listed block's vector.
#pragma once

#include "me_core/distortion.h"
#include "me_core/passes/predictors.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct MeasurePass {
    Grid grid; // Positions in a CTU's list, by CTUs.
    ListedMatches blocks;
} MeasurePass;

BW_KERNEL void measure_block(const MeasurePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int position, int ctu) {
    (void)scratch;
    const ListedMatches *blocks = &pass->blocks;
    if (position >= blocks->partitions[ctu].listed_count)
        return;
    const ListedUnit listed = listed_unit(blocks->layout, blocks->partitions, ctu, position);
    const Rectangle area = listed.unit.area;
    const Vector vector = blocks->matches[listed.index].vector;

    uint64_t distortion = 0;
    for (int tile = team.lane; tile < tiles_of(area); tile += team.size)
        distortion += tile_share(blocks->model.metric, blocks->current, blocks->reference, area,
                                 tile, vector);
    distortion = team_sum(team, distortion);
    if (team.lane == 0)
        blocks->matches[listed.index] =
            predicted_match(blocks->model, predictors_of(blocks, ctu, area), vector, distortion);
}

BW_PASS(MeasurePass, measure_block, 8, NoScratch)

BW_NAMESPACE_END
