// BinPass as an OpenCL kernel.
#include "opencl/team.cl"

#include "painterly/passes/bin.h"

#include "painterly/passes/bin.inl"

#include "opencl/team_kernel.cl"
