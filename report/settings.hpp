// The options of gpu_me: those of the search, and those that say how its motion is reported.
#pragma once

#include "me_core/settings.hpp"

#include <string>

namespace bw::report {

enum class Show { source, prediction, residual };

struct Drawing {
    bool arrows = false, blocks = false, flow = false, cost = false, confidence = false;

    [[nodiscard]] bool fills() const { return flow || cost || confidence; }
    [[nodiscard]] bool any() const { return arrows || blocks || fills(); }
};

struct Settings {
    me::Settings search;
    std::string dump;
    Drawing draw;
    Show show;
};

const OptionTable &option_table();

// Throws BW_ERROR_OPTION, naming the option and what it allows.
Settings read_settings(std::string_view options);

} // namespace bw::report
