// Finds the devices of all platforms, and what each can do.
#pragma once

#include "opencl/launch.hpp"
#include "opencl/loader.hpp"

#include <vector>

namespace bw::opencl {

struct Hardware {
    cl_platform_id platform;
    cl_device_id device;
    DeviceInfo info;
    Limits limits;
    std::string compiler; // All that a program's binary depends on, besides its source.
    std::string features; // Definitions that tell kernels what the vendor adds.
    // PoCL 5 miscounts a kernel's users, and aborts, if two queues run it on different grids.
    bool kernels_take_turns;
};

// Starts no driver. Some of those for CPUs take memory, threads and signal handlers as they load.
bool may_have_gpu();

// GPUs first. Throws BW_ERROR_UNAVAILABLE with the cause rather than return none.
std::vector<Hardware> find_hardware();

} // namespace bw::opencl
