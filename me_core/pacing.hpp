// How many of a stream's searches are in flight at once, and how they share memory.
#pragma once

#include "base/image.hpp"
#include "me_core/settings.hpp"

namespace bw::me {

struct Pacing {
    int depth = 0;
    // If not 0, frames should take turns in this many slots, each with memory of its own. Every
    // search in a slot then has the same addresses, so its CUDA graph is launched with no changes.
    int own_slots = 0;

    bool operator==(const Pacing &) const = default;
};

// For a stream of pictures like `image`.
Pacing choose_pacing(const Settings &settings, Backend backend, const Image &image);

} // namespace bw::me
