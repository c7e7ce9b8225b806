// SPDX-License-Identifier: GPL-2.0-or-later
// The parameters gpu-me, gpu-me-backend and gpu-me-device.
#include "gpu_me.h"

#include <blockwarp/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace X265_NS {
namespace {

constexpr std::array<std::string_view, 3> kModes = {"off", "vectors", "prune"};

bool parse_mode(x265_param &param, const char *value) {
    const auto *mode = std::find(kModes.begin(), kModes.end(), value);
    if (mode == kModes.end()) {
        x265_log(&param, X265_LOG_ERROR, "gpu-me=%s: must be off, vectors or prune\n", value);
        return false;
    }
    param.gpuMe = static_cast<int>(mode - kModes.begin());
    return true;
}

// The library knows its back ends and devices, and says what is wrong with a value.
bool is_allowed(const x265_param &param, const std::string &option, std::string_view value) {
    std::string text = option + '=';
    for (const char letter : value)
        text += {'\\', letter};
    if (bw_options_check(BW_ENGINE_ME, text.c_str()) == BW_OK)
        return true;
    x265_log(&param, X265_LOG_ERROR, "gpu-me-%s\n", bw_error_message());
    return false;
}

} // namespace

bool gpu_me_parse(x265_param &param, const char *name, const char *value) {
    const std::string_view option = name;
    if (option == "gpu-me")
        return parse_mode(param, value);
    if (option == "gpu-me-device")
        return is_allowed(param, "device", value) &&
               std::from_chars(value, value + strlen(value), param.gpuMeDevice).ec == std::errc();
    if (!is_allowed(param, "backend", value))
        return false;
    snprintf(param.gpuMeBackend, sizeof param.gpuMeBackend, "%s", value);
    return true;
}

const char *gpu_me_mode_name(int mode) {
    return mode >= 0 && mode < static_cast<int>(kModes.size()) ? kModes[mode].data() : nullptr;
}

} // namespace X265_NS
