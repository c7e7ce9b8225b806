// The handle of a guard, which outputs and dumps take.
#pragma once

#include "base/output/guard.hpp"

struct bw_guard {
    bw::output::Guard guard;
};

namespace bw::api {

inline output::Guard read_guard(const bw_guard *guard) {
    return guard ? guard->guard : output::Guard();
}

} // namespace bw::api
