// The table of the filter in taps.h.
#pragma once

#include "runtime/batch.hpp"
#include "temporal/taps.h"

namespace bw::temporal {

// The taps of each phase, where the batch's passes can read them. With 3 `lobes` in place of 4,
// the outer taps are 0.
const Taps *lanczos_taps(Batch &batch, int lobes);

} // namespace bw::temporal
