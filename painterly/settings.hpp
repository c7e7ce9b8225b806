// Oil paint's options: their table, and their values once read.
#pragma once

#include "painterly/brush.h"
#include "runtime/device_options.hpp"

namespace bw::paint {

const OptionTable &option_table();

Brush read_brush(const OptionValues &values);

} // namespace bw::paint
