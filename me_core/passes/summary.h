// Sums up the frame, and finds where each CTU's blocks begin in the field.
#pragma once

#include "me_core/camera/camera.h"
#include "me_core/passes/tally.h"

BW_NAMESPACE_BEGIN(bw::me)

// It goes before the Blocks in one buffer.
typedef struct __attribute__((aligned(32))) Summary {
    Tally tally;
    int32_t blocks_per_direction;
    int32_t cut_scores[kMaxReferences];
    Camera camera;
} Summary;

typedef struct SummaryPass {
    Grid grid; // 1 by 1.
    int ctus;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const Tally *tallies;
    BW_GLOBAL int32_t *first_blocks; // Out: where each CTU's blocks start.
    BW_GLOBAL Summary *summary;      // Out, its tally and its count.
} SummaryPass;

typedef struct SummaryScratch {
    int32_t lane_counts[kMaxTeamSize];
} SummaryScratch;

BW_KERNEL void summarise(const SummaryPass *pass, Team team, BW_LOCAL SummaryScratch *scratch,
                         int column, int row) {
    (void)column;
    (void)row;
    const int run = divide_up(pass->ctus, team.size);
    const int first = team.lane * run;
    const int last = min_int(first + run, pass->ctus);

    Tally tally = {0, 0};
    int count = 0;
    for (int ctu = first; ctu < last; ++ctu) {
        count += pass->partitions[ctu].listed_count;
        tally.motion += pass->tallies[ctu].motion;
        tally.distortion += pass->tallies[ctu].distortion;
    }
    scratch->lane_counts[team.lane] = count;
    tally.motion = team_sum(team, tally.motion);
    tally.distortion = team_sum(team, tally.distortion);
    team_sync(team);

    int position = 0;
    for (int lane = 0; lane < team.lane; ++lane)
        position += scratch->lane_counts[lane];
    for (int ctu = first; ctu < last; ++ctu) {
        pass->first_blocks[ctu] = position;
        position += pass->partitions[ctu].listed_count;
    }
    if (team.lane == team.size - 1) {
        pass->summary->tally = tally;
        pass->summary->blocks_per_direction = position;
    }
}

BW_PASS(SummaryPass, summarise, 32, SummaryScratch)

BW_NAMESPACE_END
