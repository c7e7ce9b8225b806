// Makes the passes that follow it into loops for one instruction set, BW_INSTRUCTION_SET, whose
// target in Highway is BW_HIGHWAY_TARGET. They stand between HWY_BEFORE_NAMESPACE() and its end.
#pragma once

// The linker must not hand this instruction set's copy of a function to the rest of the program.
#define BW_INLINE static inline

#include "runtime/forms/items.hpp"

#include <hwy/targets.h>

#undef HWY_TARGET
#define HWY_TARGET BW_HIGHWAY_TARGET
#include <hwy/highway.h>

// Highway's last resort has a single lane, so it takes the reference's primitives.
#if HWY_TARGET != HWY_SCALAR
#define BW_HAS_VECTORS
#endif

#define BW_TEAM_FORM(Pass, body, lanes, Scratch)                                                   \
    BW_TEAM_LOOP(For<InstructionSet::BW_INSTRUCTION_SET>, Pass, body, Scratch)
#define BW_BLOCK_FORM(Pass, body, Scratch, blocks)                                                 \
    [[gnu::flatten]] BW_BLOCK_LOOP(For<InstructionSet::BW_INSTRUCTION_SET>, Pass, body, Scratch,   \
                                   (blocks).backends.cpu)
