// Stabilising, as a filter. docs/stabilize.md has the method.
#pragma once

#include "runtime/filter/filter.hpp"

namespace bw::temporal {

extern const FilterType kStabilize;

} // namespace bw::temporal
