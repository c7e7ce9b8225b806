// Frame interpolation, as a filter. docs/interpolate.md has the method.
#pragma once

#include "runtime/filter/filter.hpp"

namespace bw::temporal {

extern const FilterType kInterpolate;

} // namespace bw::temporal
