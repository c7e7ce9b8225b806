// The host program's way to end long work early.
#pragma once

#include <blockwarp/core.h>

namespace bw {

struct Interrupt {
    bw_interrupt_fn is_asked = nullptr;
    void *opaque = nullptr;
};

} // namespace bw
