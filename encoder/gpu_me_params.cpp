// SPDX-License-Identifier: GPL-2.0-or-later
// The parameters whose names start with gpu-me.
#include "gpu_me.h"

#include <blockwarp/prefilter.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>

namespace X265_NS {
namespace {

constexpr std::array<std::string_view, 3> kModes = {"off", "vectors", "prune"};

constexpr int kLeastHaste = -8, kMostHaste = 8;
constexpr const char *kHasteRange = "must be a whole number from -8 to 8";
constexpr const char *kFilterRange = "must be 0 to 2";

// False unless all of `text` is a number in the range.
template <class Number>
bool parse_number(std::string_view text, Number least, Number most, Number &number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && number >= least &&
           number <= most;
}

bool refuse(const x265_param &param, const char *name, const char *value, const char *range) {
    x265_log(&param, X265_LOG_ERROR, "%s=%s: %s\n", name, value, range);
    return false;
}

bool parse_mode(x265_param &param, const char *value) {
    const auto *mode = std::find(kModes.begin(), kModes.end(), value);
    if (mode == kModes.end())
        return refuse(param, "gpu-me", value, "must be off, vectors or prune");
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
    if (option == "gpu-me-haste")
        return parse_number<int8_t>(value, kLeastHaste, kMostHaste, param.gpuMeHaste) ||
               refuse(param, name, value, kHasteRange);
    if (option == "gpu-me-filter") {
        double strength = 0;
        if (!parse_number<double>(value, 0, BW_MAX_PREFILTER_STRENGTH, strength))
            return refuse(param, name, value, kFilterRange);
        param.gpuMeFilter = static_cast<uint8_t>(
            std::max<long>(std::lround(strength * X265_GPU_ME_FILTER_UNIT), strength > 0));
        return true;
    }
    if (option == "gpu-me-device")
        return is_allowed(param, "device", value) &&
               std::from_chars(value, value + strlen(value), param.gpuMeDevice).ec == std::errc();
    if (!is_allowed(param, "backend", value))
        return false;
    snprintf(param.gpuMeBackend, sizeof param.gpuMeBackend, "%s", value);
    return true;
}

const char *gpu_me_fault(const x265_param &param) {
    if (!gpu_me_mode_name(param.gpuMe))
        return "gpu-me must be off, vectors or prune";
    if (param.gpuMeHaste < kLeastHaste || param.gpuMeHaste > kMostHaste)
        return "gpu-me-haste is out of its range";
    if (param.gpuMeFilter > BW_MAX_PREFILTER_STRENGTH * X265_GPU_ME_FILTER_UNIT)
        return "gpu-me-filter is out of its range";
    return nullptr;
}

int gpu_me_describe(const x265_param &param, char *text, size_t size) {
    std::string words;
    if (param.gpuMe != X265_GPU_ME_OFF)
        words += std::string(" gpu-me=") + gpu_me_mode_name(param.gpuMe);
    if (param.gpuMe == X265_GPU_ME_PRUNE && param.gpuMeHaste != 0)
        words += " gpu-me-haste=" + std::to_string(param.gpuMeHaste);
    if (param.gpuMeFilter == 0)
        return snprintf(text, size, "%s", words.c_str());
    return snprintf(text, size, "%s gpu-me-filter=%.2f", words.c_str(),
                    static_cast<double>(param.gpuMeFilter) / X265_GPU_ME_FILTER_UNIT);
}

const char *gpu_me_mode_name(int mode) {
    return mode >= 0 && mode < static_cast<int>(kModes.size()) ? kModes[mode].data() : nullptr;
}

} // namespace X265_NS
