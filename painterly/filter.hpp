// Oil paint as a filter.
#pragma once

#include "runtime/filter/filter.hpp"

namespace bw::paint {

extern const FilterType kFilter;

} // namespace bw::paint
