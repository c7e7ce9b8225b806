// Moves each chosen block to the cheapest of its own vector and its predictors, and then to the
// cheapest of the eight around that, at steps that halve.
#pragma once

#include "me_core/passes/block_group.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kRefinedAtOnce, kGroupTrials / kRingSize);

typedef struct RefinePass {
    Grid grid; // Groups in a CTU's list, by CTUs.
    ListedMatches blocks;
    int first_step, last_step; // In quarter pixels.
    int range;
} RefinePass;

typedef struct RefineScratch {
    Match best[kRefinedAtOnce];
    BlockGroup group;
    Predictors predictors[kRefinedAtOnce];
    uint8_t is_chosen[kRefinedAtOnce];
} RefineScratch;

// Costs a block's own vector anew, and makes trials of those of its predictors that are others.
// Every search leaves the exact distortion in the table, so its own vector needs no trial.
BW_KERNEL void start_block(const RefinePass *pass, BW_LOCAL RefineScratch *scratch, int block,
                           int ctu, ListedUnit listed) {
    const ListedMatches *blocks = &pass->blocks;
    const Predictors predictors = predictors_of(blocks, ctu, listed.unit.area);
    const Match own = blocks->matches[listed.index];
    scratch->best[block] =
        predicted_match(blocks->model, predictors, own.vector, distortion_of(blocks->model, own));
    scratch->predictors[block] = predictors;
    scratch->is_chosen[block] = listed.chosen;

    // A caller's predictor may be finer, or longer, than the options allow.
    const int grid = -pass->last_step;
    const Vector left =
        clamp_vector(predictors.left.x & grid, predictors.left.y & grid, pass->range);
    const Vector above =
        clamp_vector(predictors.above.x & grid, predictors.above.y & grid, pass->range);
    int trials = 0;
    if (!same_vector(left, own.vector))
        set_trial(&scratch->group, block * kRingSize + trials++, left);
    if (!same_vector(above, own.vector) && !same_vector(above, left))
        set_trial(&scratch->group, block * kRingSize + trials++, above);
    scratch->group.areas[block] = listed.unit.area;
    scratch->group.indices[block] = listed.index;
    scratch->group.trials[block] = listed.chosen ? trials : 0;
}

// Among equals the zero vector wins, then the earliest.
BW_KERNEL void take_cheapest(CostModel model, BW_LOCAL RefineScratch *scratch, int block) {
    Match best = scratch->best[block];
    for (int i = 0; i < scratch->group.trials[block]; ++i) {
        const Vector vector = scratch->group.vectors[block * kRingSize + i];
        const Match match = predicted_match(model, scratch->predictors[block], vector,
                                            scratch->group.distortions[block * kRingSize + i]);
        if (match.cost < best.cost || (match.cost == best.cost && vector.x == 0 && vector.y == 0))
            best = match;
    }
    scratch->best[block] = best;
}

BW_KERNEL void try_ring(const RefinePass *pass, BW_LOCAL RefineScratch *scratch, int block,
                        int step) {
    const Vector centre = scratch->best[block].vector;
    for (int i = 0; i < kRingSize; ++i)
        set_trial(&scratch->group, block * kRingSize + i,
                  clamp_vector(centre.x + ring_offset(i).x * step,
                               centre.y + ring_offset(i).y * step, pass->range));
    scratch->group.trials[block] = scratch->is_chosen[block] ? kRingSize : 0;
}

BW_KERNEL void refine_blocks(const RefinePass *pass, Team team, BW_LOCAL RefineScratch *scratch,
                             int item, int ctu) {
    const ListedMatches *blocks = &pass->blocks;
    const int first = item * kRefinedAtOnce;
    const int count = min_int(blocks->partitions[ctu].listed_count - first, kRefinedAtOnce);
    if (count <= 0)
        return;
    for (int i = team.lane; i < count; i += team.size)
        start_block(pass, scratch, i, ctu,
                    listed_unit(blocks->layout, blocks->partitions, ctu, first + i));
    for (int step = pass->first_step;; step /= 2) {
        measure_trials(blocks, team, &scratch->group, count, kRingSize);
        for (int i = team.lane; i < count; i += team.size)
            take_cheapest(blocks->model, scratch, i);
        if (step < pass->last_step)
            break;
        for (int i = team.lane; i < count; i += team.size)
            try_ring(pass, scratch, i, step);
    }
    for (int i = team.lane; i < count; i += team.size)
        if (scratch->is_chosen[i])
            blocks->matches[scratch->group.indices[i]] = scratch->best[i];
}

BW_PASS(RefinePass, refine_blocks, 32, RefineScratch)

BW_NAMESPACE_END
