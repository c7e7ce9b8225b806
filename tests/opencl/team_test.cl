// Each lane offers a number, and reports what the team's primitives make of them all.
#include "runtime/team.h"

typedef struct TeamJob {
    Grid grid;
    __global const uint64_t *offers;
    __global uint64_t *answers;
} TeamJob;

BW_KERNEL void answer(const TeamJob *job, Team team, __local uint64_t *counter, int x, int y) {
    const uint64_t offer = job->offers[team.lane];
    if (team.lane == 0)
        *counter = 0;
    team_sync(team);
    scratch_add64(counter, offer);
    team_sync(team);
    job->answers[3 * team.lane] = team_min(team, offer);
    job->answers[3 * team.lane + 1] = team_sum(team, offer);
    job->answers[3 * team.lane + 2] = *counter;
}

#include "opencl/pass_kernel.cl"
