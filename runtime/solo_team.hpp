// Teams on a CPU, where each is one lane, and the loop that runs a pass's items.
#pragma once

#include "runtime/team.h"

namespace bw::solo {

// Makes each lane's writes to scratch memory visible to the others.
inline void team_sync(Team /*team*/) {}

// The minimum and the sum over the lanes, returned to all of them.
inline uint64_t team_min(Team /*team*/, uint64_t value) {
    return value;
}

inline uint64_t team_sum(Team /*team*/, uint64_t value) {
    return value;
}

// Adds to a counter in scratch memory that other lanes may be adding to.
inline void team_add(uint64_t *counter, uint64_t value) {
    *counter += value;
}

// The same for a small counter, which is far quicker on a GPU.
inline void team_increment(uint32_t *counter) {
    ++*counter;
}

} // namespace bw::solo

// Defines run_items(pass, first, last) for one row of a pass list; items count in raster order.
// It is a macro so that the loop is compiled for the same instruction set as the body, which is
// inlined with all that it calls: that is how its loops learn that the team is one lane.
#define BW_DEFINE_SOLO_RUNNER(Pass, body, team_size, Scratch)                                      \
    [[gnu::flatten]] inline void run_items(const Pass &shared, int first, int last) {              \
        const Pass pass = shared; /* No store through a pointer can alias a local copy. */         \
        Scratch scratch;                                                                           \
        int x = first % pass.grid.columns;                                                         \
        int y = first / pass.grid.columns;                                                         \
        for (int item = first; item < last; ++item) {                                              \
            body(&pass, Team{0, 1}, &scratch, x, y);                                               \
            if (++x == pass.grid.columns) {                                                        \
                x = 0;                                                                             \
                ++y;                                                                               \
            }                                                                                      \
        }                                                                                          \
    }
