// The devices of all OpenCL platforms, numbered with the GPUs first.
#pragma once

#include "runtime/device.hpp"

#include <vector>

namespace bw::opencl {

enum class Kind { any, gpu };

// Starts no context. Throws BW_ERROR_UNAVAILABLE with the cause if there is no device.
std::vector<DeviceInfo> list_devices();

// Starts no driver on a machine that has no GPU's device file.
int count_gpus();

// Throws with the cause if that device is not of this `kind`, or cannot run our kernels. Those who
// have one device open at the same time share its context and its programs.
std::shared_ptr<Device> open_device(int index, Kind kind);

} // namespace bw::opencl
