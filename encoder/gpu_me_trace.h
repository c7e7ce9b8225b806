// SPDX-License-Identifier: GPL-2.0-or-later
// The places at which the pruning can be watched. fitting/trace.sh puts fitting/trace.h in this
// file's place.
#pragma once

#include "analysis.h"

namespace X265_NS::trace {

inline const Policy &policy() {
    return kFittedPolicy;
}

inline void start_cu(const Analysis & /*analysis*/, const CUGeom & /*geometry*/) {}

// `lead` is how far the trial's score lies above the least that is worth it.
inline bool decide(const CUGeom & /*geometry*/, Trial /*trial*/, const PolicyState & /*state*/,
                   int lead) {
    return lead >= 0;
}

inline void end_cu(const CUGeom & /*geometry*/) {}

} // namespace X265_NS::trace
