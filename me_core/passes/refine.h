// Moves each chosen block to the cheapest of its own vector and its predictors, and then to the
// cheapest of the eight around that, at steps that halve.
#pragma once

#include "me_core/distortion.h"
#include "me_core/passes/predictors.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct RefinePass {
    Grid grid; // Positions in a CTU's list, by CTUs.
    ListedMatches blocks;
    int first_step, last_step; // In quarter pixels.
    int range;
} RefinePass;

typedef struct RefineScratch {
    uint64_t distortions[kRingSize];
    Vector vectors[kRingSize];
} RefineScratch;

// The cheapest of `before` and the first `count` of scratch->vectors, which the lanes have just
// written. Among equals the zero vector wins, then the earliest.
BW_KERNEL Match try_vectors(const ListedMatches *blocks, Team team, BW_LOCAL RefineScratch *scratch,
                            Rectangle area, Predictors predictors, int count, Match before) {
    for (int i = team.lane; i < count; i += team.size)
        scratch->distortions[i] = 0;
    team_sync(team);
    for (int work = team.lane; work < count * tiles_of(area); work += team.size) {
        const int i = work % count;
        scratch_add64(&scratch->distortions[i],
                      tile_share(blocks->model.metric, blocks->current, blocks->reference, area,
                                 work / count, scratch->vectors[i]));
    }
    team_sync(team);
    Match best = before;
    for (int i = 0; i < count; ++i) {
        const Vector vector = scratch->vectors[i];
        const Match match =
            predicted_match(blocks->model, predictors, vector, scratch->distortions[i]);
        if (match.cost < best.cost || (match.cost == best.cost && vector.x == 0 && vector.y == 0))
            best = match;
    }
    team_sync(team);
    return best;
}

BW_KERNEL void refine_block(const RefinePass *pass, Team team, BW_LOCAL RefineScratch *scratch,
                            int position, int ctu) {
    const ListedMatches *blocks = &pass->blocks;
    if (position >= blocks->partitions[ctu].listed_count)
        return;
    const ListedUnit listed = listed_unit(blocks->layout, blocks->partitions, ctu, position);
    if (!listed.chosen)
        return;
    const Rectangle area = listed.unit.area;
    const Predictors predictors = predictors_of(blocks, ctu, area);

    const Match own = blocks->matches[listed.index];
    Match best =
        predicted_match(blocks->model, predictors, own.vector, distortion_of(blocks->model, own));

    // A caller's predictor may be finer, or longer, than the options allow.
    const int grid = -pass->last_step;
    for (int i = team.lane; i < 2; i += team.size) {
        const Vector predictor = i == 0 ? predictors.left : predictors.above;
        scratch->vectors[i] = clamp_vector(predictor.x & grid, predictor.y & grid, pass->range);
    }
    best = try_vectors(blocks, team, scratch, area, predictors, 2, best);

    for (int step = pass->first_step; step >= pass->last_step; step /= 2) {
        for (int i = team.lane; i < kRingSize; i += team.size) {
            const Vector offset = ring_offset(i);
            scratch->vectors[i] = clamp_vector(best.vector.x + offset.x * step,
                                               best.vector.y + offset.y * step, pass->range);
        }
        best = try_vectors(blocks, team, scratch, area, predictors, kRingSize, best);
    }
    if (team.lane == 0)
        blocks->matches[listed.index] = best;
}

BW_PASS(RefinePass, refine_block, 32, RefineScratch)

BW_NAMESPACE_END
