// Passes and teams: how one body of code runs well on a CPU and on a GPU.
//
// A pass is a struct of parameters whose first member is a Grid, and a body that is run once for
// each item (x, y) of that grid. Items are independent. A team of lanes runs an item together and
// shares out its loops:
//
//     for (int i = team.lane; i < count; i += team.size)
//
// On a CPU a team is one lane, so that is a plain loop which the compiler can vectorise. On a GPU
// it is up to 32 threads. All lanes must make the same calls to team_sync, team_min and team_sum.
#ifndef BLOCKWARP_RUNTIME_TEAM_H
#define BLOCKWARP_RUNTIME_TEAM_H

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw)

typedef struct Grid {
    int columns, rows;
} Grid;

typedef struct Team {
    int lane, size;
} Team;

BW_CONSTANT(kMaxTeamSize, 32);

// For a pass whose lanes share no memory.
typedef struct NoScratch {
    uint8_t unused;
} NoScratch;

BW_NAMESPACE_END

#endif
