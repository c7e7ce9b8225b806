// Oil paint's options: their table, and their values once read.
#pragma once

#include "painterly/brush.h"
#include "runtime/device_options.hpp"

namespace bw::paint {

struct Settings {
    Brush brush;
    DeviceOptions device;
};

const OptionTable &option_table();

// Both throw BW_ERROR_OPTION.
Settings read_settings(std::string_view options);
// `brush` with the changes in `options`, which may name nothing else.
Brush adjusted(Brush brush, std::string_view options);

} // namespace bw::paint
