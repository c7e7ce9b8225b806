// The pass bodies as OpenCL C, on the reference's primitives. It only has to compile.
#include "me_core/passes/exhaustive.h"
#include "me_core/passes/list.h"

void team_sync(Team team);
uint64_t team_min(Team team, uint64_t value);
uint64_t team_sum(Team team, uint64_t value);
void team_add(BW_LOCAL uint64_t *counter, uint64_t value);

#include "me_core/reference/tile.inl"
#include "me_core/reference/window.inl"

#include "me_core/passes/bodies.inl"
