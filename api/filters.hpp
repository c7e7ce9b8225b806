// The filters that there are.
#pragma once

#include "runtime/filter/filter.hpp"

#include <span>

namespace bw::api {

std::span<const FilterType *const> filter_types();

} // namespace bw::api
