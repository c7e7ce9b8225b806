// Any one pass as an OpenCL kernel.
#include "opencl/team.cl"

#include "me_core/passes/list.h"

#include "me_core/opencl/packed.cl"

#include "me_core/flow/packed_window.inl"
#include "me_core/opencl/tile.cl"

#include "me_core/passes/bodies.inl"

#include "opencl/team_kernel.cl"
