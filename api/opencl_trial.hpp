// Holds an OpenCL device to the CPU's results on a small input, before an engine trusts it. A
// driver compiles our kernels on the user's machine, so no test of ours has seen its code.
//
// The outcomes are kept on disk for each driver, device and build of the kernels. A failed motion
// or filter trial rules the device out for every engine. The others rule out only their own call.
#pragma once

#include "api/trials.hpp"
#include "base/log.hpp"

namespace bw::api {

// The description, marked as not usable if the device has failed a trial.
DeviceInfo with_trial_result(DeviceInfo info);

// Throws, naming the device, if it fails this trial or has been ruled out. Only runs one that is
// new.
void hold_trial(const std::shared_ptr<Device> &device, const Trial &trial, const Log &log);

} // namespace bw::api
