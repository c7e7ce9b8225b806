// JPEG's passes are C++, for CUDA and the host, and a team is a whole block of threads. A body is a
// series of for_each() steps. What one step writes, the next may read; nothing else passes between
// them.
#pragma once

#include "jpeg_gpu/device/words.hpp"
#include "runtime/pass.h"

namespace bw::jpeg::device {

constexpr int kLanes = 256;

// So many blocks share a multiprocessor.
constexpr Blocks blocks_of(int at_once) {
    return {.lanes = kLanes, .at_once = at_once, .backends = {.cuda = true, .reference = true}};
}

// Calls body(0) to body(count - 1) in any order, and waits for them all. Those with the same
// remainder by kLanes are one lane's.
template <class Body>
BW_KERNEL void for_each(Team team, int count, const Body &body) {
#ifdef __CUDACC__
#pragma unroll 1
#endif
    for (int i = team.lane; i < count; i += team.size)
        body(i);
    team_sync(team);
}

// A step that sets to[i] to convert(from[i]), with several loads in flight.
template <class T, class Convert>
BW_KERNEL void transform(Team team, void *to, const void *from, int count, const Convert &convert) {
    constexpr int kAtOnce = 4;
    const int stride = divide_up(count, kAtOnce);
    for_each(team, stride, [&](int first) {
        T values[kAtOnce] = {};
        BW_UNROLL
        for (int k = 0; k < kAtOnce; ++k)
            if (const int i = first + k * stride; i < count)
                values[k] = load_as<T>(static_cast<const T *>(from) + i);
        BW_UNROLL
        for (int k = 0; k < kAtOnce; ++k)
            if (const int i = first + k * stride; i < count)
                store_as(static_cast<T *>(to) + i, convert(values[k]));
    });
}

// Both ends are aligned to 16 bytes, and `bytes` is a multiple of that.
BW_KERNEL void copy(Team team, void *to, const void *from, int bytes) {
    transform<Words<4>>(team, to, from, bytes / 16, [](Words<4> words) { return words; });
}

} // namespace bw::jpeg::device
