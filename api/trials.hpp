// Small, fixed pieces of work that reach an engine's kernels, and give their results as bytes.
#pragma once

#include "runtime/buffer_pool.hpp"

#include <functional>
#include <string>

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
Trial hints_trial();
Trial lookahead_trial();
Trial prefilter_trial();

} // namespace bw::api
