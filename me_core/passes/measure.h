// Works out the cost of each listed block's vector.
#pragma once

#include "me_core/passes/block_group.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kMeasuredAtOnce, kLargestGroup);

typedef struct MeasurePass {
    Grid grid; // Groups in a CTU's list, by CTUs.
    ListedMatches blocks;
} MeasurePass;

BW_KERNEL void measure_blocks(const MeasurePass *pass, Team team, BW_LOCAL BlockGroup *group,
                              int item, int ctu) {
    const ListedMatches *blocks = &pass->blocks;
    const int first = item * kMeasuredAtOnce;
    const int count = clamp_int(blocks->partitions[ctu].listed_count - first, 0, kMeasuredAtOnce);
    if (item == 0) {
        prefetch_coming_ctu(blocks->current, blocks->layout, ctu);
        prefetch_coming_ctu(blocks->reference, blocks->layout, ctu);
    }
    for (int i = team.lane; i < count; i += team.size) {
        const ListedUnit listed = listed_unit(blocks->layout, blocks->partitions, ctu, first + i);
        group->areas[i] = listed.unit.area;
        group->indices[i] = listed.index;
        group->trials[i] = 1;
        set_trial(group, i, blocks->matches[listed.index].vector);
    }
    measure_trials(blocks, team, group, count, 1);
    for (int i = team.lane; i < count; i += team.size)
        blocks->matches[group->indices[i]] =
            predicted_match(blocks->model, predictors_of(blocks, ctu, group->areas[i]),
                            group->vectors[i], group->distortions[i]);
}

BW_PASS(MeasurePass, measure_blocks, 32, BlockGroup)

BW_NAMESPACE_END
