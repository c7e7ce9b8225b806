// Denoising along motion, as a filter.
#pragma once

#include "runtime/filter/filter.hpp"

namespace bw::temporal {

extern const FilterType kDenoise;

} // namespace bw::temporal
