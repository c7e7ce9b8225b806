// The loops that run a pass's items on a CPU, in raster order. They are macros so that a loop is
// compiled for the same instruction set as its body. The body is inlined with all that it calls,
// which is how its own loops learn that the team is one lane.
#pragma once

#include "runtime/instruction_set.hpp"
#include "runtime/launch.hpp"

#include <algorithm>
#include <memory>

#define BW_FOR_ITEMS(call)                                                                         \
    const auto pass = shared; /* No store through a pointer can alias a local copy. */             \
    for (int x = first % pass.grid.columns, y = first / pass.grid.columns; first < last;           \
         ++first) {                                                                                \
        call;                                                                                      \
        if (++x == pass.grid.columns) {                                                            \
            x = 0;                                                                                 \
            ++y;                                                                                   \
        }                                                                                          \
    }

// Both define run_items(), in the version that the type `Tag` stands for.
#define BW_TEAM_LOOP(Tag, Pass, body, Scratch)                                                     \
    [[gnu::flatten]] void run_items(Tag, const Pass &shared, const LaunchShape &, int first,       \
                                    int last) {                                                    \
        Scratch scratch;                                                                           \
        BW_FOR_ITEMS(body(&pass, lone_lane(), &scratch, x, y))                                     \
    }

#define BW_BLOCK_LOOP(Tag, Pass, body, Scratch, is_wanted)                                         \
    void run_items(Tag, const Pass &shared, const LaunchShape &shape, int first, int last) {       \
        if constexpr (is_wanted) {                                                                 \
            const auto scratch = allocate_scratch<Scratch>(shape);                                 \
            BW_FOR_ITEMS(body(&pass, lone_lane(), scratch.get(), x, y, shape.variant))             \
        }                                                                                          \
    }

namespace bw {

// A block's scratch is too large for the stack of a caller's thread.
template <class Scratch>
std::unique_ptr<Scratch[]> allocate_scratch(const LaunchShape &shape) {
    return std::make_unique_for_overwrite<Scratch[]>(
        std::max<std::size_t>((shape.scratch_bytes + sizeof(Scratch) - 1) / sizeof(Scratch), 1));
}

} // namespace bw
