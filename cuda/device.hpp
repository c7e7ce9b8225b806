// NVIDIA GPUs as devices.
#pragma once

#include "runtime/device.hpp"

#include <vector>

namespace bw::cuda {

// Whether there seems to be a GPU, usable or not.
bool gpu_is_present();

// Whether this process has started that GPU's primary context already. Loads no driver to find out.
bool gpu_is_started(int index);

// Asks each GPU for a kernel, which from CUDA 12.1 on starts no context. Throws
// BW_ERROR_UNAVAILABLE with the cause if there is no GPU.
std::vector<DeviceInfo> list_devices();

// Works in the CUcontext `context` if it is not null, otherwise in the primary context of GPU
// `index`. Throws with the cause if that GPU cannot run this build's kernels.
std::shared_ptr<Device> open_device(void *context, int index);

} // namespace bw::cuda
