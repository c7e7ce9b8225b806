// Asks the driver whether a GPU can run this build's kernels.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace bw::cuda {

// It is built like all the other kernels, so a GPU that can run it can run them.
const void *probe_kernel();

struct Probe {
    cudaError_t error;
    int architecture; // That the driver's choice of code was compiled for: 86 is 8.6.
};

Probe probe(int index);

// The compute capability of a GPU (86 for 8.6), and what the probe says of it. `driver_version`
// is as cudaDriverGetVersion() gives it.
std::string explain(const Probe &probe, int capability, int driver_version);

} // namespace bw::cuda
