// The functions of runtime/team.h on a CPU, where a team is one lane.
#pragma once

#define BW_IS_GPU 0

namespace bw {

// Waits for the other lanes, and makes each lane's writes visible to them.
BW_KERNEL void team_sync(Team /*team*/) {}

// The minimum and the sum over the lanes, returned to all of them. Not for a whole block.
BW_KERNEL uint64_t team_min(Team /*team*/, uint64_t value) {
    return value;
}

BW_KERNEL uint64_t team_sum(Team /*team*/, uint64_t value) {
    return value;
}

// These change a word of scratch memory that other lanes may be changing too. The first returns
// what the word was, and is far quicker on a GPU than its 64-bit form.
BW_KERNEL uint32_t scratch_add(uint32_t *word, uint32_t value) {
    return (*word += value) - value;
}

BW_KERNEL void scratch_add64(uint64_t *word, uint64_t value) {
    *word += value;
}

BW_KERNEL void scratch_max(uint32_t *word, uint32_t value) {
    *word = *word < value ? value : *word;
}

// The same address in scratch memory, as a value that the compiler keeps in a register.
BW_KERNEL uint32_t *in_register(uint32_t *scratch) {
    return scratch;
}

} // namespace bw
