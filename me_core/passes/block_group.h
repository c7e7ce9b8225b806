// Measures vectors for a group of listed blocks at once. Blocks have from 1 to 64 tiles, so the
// lanes share out the tiles of them all: a team for each block would leave most lanes idle.
#pragma once

#include "me_core/distortion.h"
#include "me_core/passes/predictors.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kLargestGroup, 32);
BW_CONSTANT(kGroupTrials, 64);

// A trial is a vector for a block. Each block has room for the same number of them, in a row.
typedef struct BlockGroup {
    Rectangle areas[kLargestGroup];
    int32_t indices[kLargestGroup]; // In the table of matches.
    int32_t trials[kLargestGroup];  // How many each block has.
    Vector vectors[kGroupTrials];
    uint64_t distortions[kGroupTrials];
} BlockGroup;

BW_KERNEL void set_trial(BW_LOCAL BlockGroup *group, int trial, Vector vector) {
    group->vectors[trial] = vector;
    group->distortions[trial] = 0;
}

// Fills in the distortions of the first `count` blocks, each of which has `room` for trials.
BW_KERNEL void measure_trials(const ListedMatches *blocks, Team team, BW_LOCAL BlockGroup *group,
                              int count, int room) {
    team_sync(team);
    // `work` counts a block's pairs of a tile and a trial, and runs on into the next block's.
    int block = -1;
    int block_work = 0;
    for (int work = team.lane;; work += team.size) {
        while (work >= block_work && ++block < count) {
            work -= block_work;
            block_work = group->trials[block] * tiles_of(group->areas[block]);
        }
        if (block == count)
            break;
        const int trial = block * room + work % group->trials[block];
        scratch_add64(&group->distortions[trial],
                      tile_share(blocks->model.metric, blocks->current, blocks->reference,
                                 group->areas[block], work / group->trials[block],
                                 group->vectors[trial]));
    }
    team_sync(team);
}

BW_NAMESPACE_END
