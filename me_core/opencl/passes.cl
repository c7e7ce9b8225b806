// Any one pass as an OpenCL kernel, on the reference's primitives.
#include "opencl/team.cl"

#include "me_core/passes/list.h"

#include "me_core/reference/tile.inl"
#include "me_core/reference/window.inl"

#include "me_core/passes/bodies.inl"

#include "opencl/team_kernel.cl"
