// Holds an OpenCL device to the CPU's results on a small input, before an engine trusts it. A
// driver compiles our kernels on the user's machine, so no test of ours has seen its code.
//
// Verdicts are kept on disk for each driver, device and build of the kernels. One failed trial
// rules the device out for every engine.
#pragma once

#include "base/log.hpp"
#include "runtime/buffer_pool.hpp"

#include <functional>

namespace bw {
struct FilterType;
}

namespace bw::me {
struct Settings;
}

namespace bw::api {

struct Trial {
    std::string subject; // For messages.
    std::string variant; // All else that decides which kernels it runs.
    std::function<std::string(const std::shared_ptr<BufferPool> &)> results; // As bytes.
    bool bars_the_device = true; // Whether a failure counts against its other uses too.
};

// Each runs the kernels that such an engine needs anyway, at 8 and at 10 bits.
Trial motion_trial(const me::Settings &settings);
Trial filter_trial(const FilterType &type);
// Held at the first call for each, which most engines never get.
Trial flow_trial();
Trial lookahead_trial();
Trial prefilter_trial();

// The description, marked as not usable if the device has failed a trial.
DeviceInfo with_verdict(DeviceInfo info);

// Throws, naming the device, if it fails this trial or has failed any. Only runs one that is new.
void hold_trial(const std::shared_ptr<Device> &device, const Trial &trial, const Log &log);

} // namespace bw::api
