// The options that every engine has: where it runs, and how many frames it keeps in flight.
#pragma once

#include "base/options.hpp"
#include "runtime/device.hpp"

#include <optional>

namespace bw {

constexpr int kUsualDepth = 4, kMaxDepth = 16; // Of async_depth.

struct DeviceOptions {
    std::optional<Backend> backend; // Nothing for `auto`.
    int index = 0;
    int threads = 0;
    int async_depth = kUsualDepth;
    bool depth_is_free = true; // Whether the engine may take a greater one.
};

const char *backend_name(Backend backend);

// An engine's own options, followed by these.
std::vector<Option> with_device_options(std::vector<Option> options);

DeviceOptions read_device_options(const OptionValues &values);

} // namespace bw
