#include "cuda/probe.hpp"

#include <algorithm>
#include <array>

namespace bw::cuda {
namespace {

// Ascending; 860 is compute capability 8.6. Only the CUDA compiler knows them.
constexpr std::array kArchitectures{__CUDA_ARCH_LIST__};

} // namespace

// Machine code runs on later GPUs of its major version, and the last one's PTX on any later GPU.
bool has_code_for(int major, int minor) {
    const int gpu = major * 100 + minor * 10;
    return gpu >= kArchitectures.back() ||
           std::any_of(kArchitectures.begin(), kArchitectures.end(),
                       [&](int code) { return code / 100 == major && code <= gpu; });
}

std::string compiled_capabilities() {
    std::string list;
    for (const int code : kArchitectures) {
        list += list.empty() ? "" : ", ";
        list += std::to_string(code / 100) + "." + std::to_string(code / 10 % 10);
    }
    return list;
}

} // namespace bw::cuda
