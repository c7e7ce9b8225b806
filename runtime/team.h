// Teams: how one body of code runs well on a CPU and on a GPU.
//
// A team of lanes runs an item of a pass together, and shares out its loops:
//
//     for (int i = team.lane; i < count; i += team.size)
//
// On a CPU a team is one lane, so that is a plain loop which the compiler can vectorise. On a GPU
// it is a part of a warp, or a whole block of threads. team/host.hpp says what a team's functions
// mean. All lanes must make the same calls to team_sync, team_min and team_sum.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw)

BW_CONSTANT(kMaxTeamSize, 32); // Unless the team is a whole block.

typedef struct Team {
    int lane, size;
#ifdef __OPENCL_C_VERSION__
    // Only a kernel can declare local memory, so a team carries the words that it reduces in.
    __local uint64_t *exchange;
#endif
} Team;

// For a lane that works on something of its own. Compilers must see its size, and drop the team's
// barriers. Mesa's does not see into a braced constant.
BW_FUNCTION Team lone_lane(void) {
    Team team;
    team.lane = 0;
    team.size = 1;
    return team;
}

BW_NAMESPACE_END

#if defined(__OPENCL_C_VERSION__)
#include "runtime/team/opencl.cl"
#elif defined(__CUDACC__)
#include "runtime/team/cuda.cuh"
#else
#include "runtime/team/host.hpp"
#endif

BW_NAMESPACE_BEGIN(bw)

// For values that fit in 16 bits. A CPU's vectors then hold twice as many, but a GPU would spend
// instructions on cutting them down.
#if BW_IS_GPU
typedef uint32_t Narrow;
#else
typedef uint16_t Narrow;
#endif

BW_KERNEL int64_t signed_team_sum(Team team, int64_t value) {
    return (int64_t)team_sum(team, (uint64_t)value);
}

BW_NAMESPACE_END
