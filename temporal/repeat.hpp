// Repeated frames, as in animation or after a change of rate.
#pragma once

#include "runtime/filter/frame.hpp"

namespace bw::temporal {

// 1 or 0, in device memory. It is cached as the results of me_core/motion.hpp are.
const int32_t *repeat_between(Batch &batch, const Frame &current, const Frame &reference);

} // namespace bw::temporal
