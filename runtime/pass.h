// Passes: the one way to define work for every back end.
//
// A pass is one file in the portable subset. It holds a struct of parameters whose first member is
// `Grid grid`, a body that a team runs for each item (x, y) of that grid, and one of the lines
// below. Items are independent. The file is a row of blockwarp_add_passes() in a CMakeLists.txt,
// which compiles it for each back end, and a plan calls run() from runtime/launch.hpp.
//
// BW_PASS(Pass, body, lanes, Scratch)
//     On a GPU a team has `lanes` lanes, a power of two up to kMaxTeamSize. The body is
//     void body(const Pass *, Team, BW_LOCAL Scratch *, int x, int y).
//
// BW_LOCKSTEP_PASS(Pass, body, lanes, Scratch)
//     The same, with a second CUDA kernel for runtime/lockstep.hpp.
//
// BW_BLOCK_PASS(Pass, body, Scratch, (Blocks{...}))
//     On a GPU a team is a whole block of threads. The body takes one more argument, `int variant`,
//     which is a constant in each of its kernels.
//
// BW_HANDWRITTEN_PASS(Pass, backends)
//     For work whose method differs with the hardware. Each of those back ends has a launch() of
//     its own in place of a shared body.
#pragma once

#include "runtime/team.h"

#ifdef __OPENCL_C_VERSION__

#define BW_PASS(Pass, body, lanes, Scratch)
#define BW_LOCKSTEP_PASS(Pass, body, lanes, Scratch)
#define BW_BLOCK_PASS(Pass, body, Scratch, blocks)
#define BW_HANDWRITTEN_PASS(Pass, backends)

#else

#include "runtime/launch.hpp"

#define BW_HANDWRITTEN_PASS(Pass, backends)                                                        \
    constexpr Backends backends_of(const Pass * /*pass*/) {                                        \
        return backends;                                                                           \
    }                                                                                              \
    void launch(On<Backend::cuda>, Queue &, const Pass &, const LaunchShape &);                    \
    void launch(On<Backend::opencl>, Queue &, const Pass &, const LaunchShape &);                  \
    void launch(On<Backend::cpu>, Queue &, const Pass &, const LaunchShape &);                     \
    void launch(On<Backend::reference>, Queue &, const Pass &, const LaunchShape &);

// NOLINTBEGIN(misc-definitions-in-headers): only one generated source defines each form.
#define BW_PASS(Pass, body, lanes, Scratch)                                                        \
    BW_HANDWRITTEN_PASS(Pass, kEveryBackend) BW_TEAM_FORM(Pass, body, lanes, Scratch)
#define BW_LOCKSTEP_PASS(Pass, body, lanes, Scratch)                                               \
    void launch_table(Queue &, Grid, const Pass *, int);                                           \
    BW_PASS(Pass, body, lanes, Scratch) BW_TABLE_FORM(Pass, body, lanes, Scratch)
#define BW_BLOCK_PASS(Pass, body, Scratch, blocks)                                                 \
    BW_HANDWRITTEN_PASS(Pass, (blocks).backends) BW_BLOCK_FORM(Pass, body, Scratch, blocks)
// NOLINTEND(misc-definitions-in-headers)

// Where passes are compiled for a back end, its forms.* header has defined these two.
#ifndef BW_TEAM_FORM
#define BW_TEAM_FORM(Pass, body, lanes, Scratch)
#define BW_BLOCK_FORM(Pass, body, Scratch, blocks)
#endif
#ifndef BW_TABLE_FORM // Only CUDA has this one.
#define BW_TABLE_FORM(Pass, body, lanes, Scratch)
#endif

#endif

BW_NAMESPACE_BEGIN(bw)

// For a pass whose lanes share no memory.
typedef struct NoScratch {
    uint8_t unused;
} NoScratch;

BW_NAMESPACE_END
