// Marks the CTUs that score over `ratio` times the mean: fewer than 1 in `ratio` can.
#pragma once

#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct TriagePass {
    Grid grid; // 1 by 1.
    int ctus, ratio;
    BW_GLOBAL const uint64_t *scores;
    BW_GLOBAL uint8_t *is_hard; // Out, one a CTU.
} TriagePass;

BW_KERNEL void triage(const TriagePass *pass, Team team, BW_LOCAL NoScratch *scratch, int column,
                      int row) {
    (void)scratch;
    (void)column;
    (void)row;
    uint64_t total = 0;
    for (int ctu = team.lane; ctu < pass->ctus; ctu += team.size)
        total += pass->scores[ctu];
    const uint64_t limit = team_sum(team, total) / pass->ctus * pass->ratio;
    for (int ctu = team.lane; ctu < pass->ctus; ctu += team.size)
        pass->is_hard[ctu] = pass->scores[ctu] > limit;
}

BW_PASS(TriagePass, triage, 32, NoScratch)

BW_NAMESPACE_END
