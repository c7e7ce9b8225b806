// A crew is the threads that run one item of a pass together, sharing its scratch memory: a block
// of threads on CUDA, and one thread on the host. A kernel is written once, as a series of
// for_each() steps. What one step writes, the next may read; nothing else passes between them.
#pragma once

#include "jpeg_gpu/device/words.hpp"

namespace bw::jpeg::device {

constexpr int kCrewSize = 256;

struct Crew {
    // Calls body(0) to body(count - 1) in any order, and waits for them all. Those with the same
    // remainder by kCrewSize are one thread's.
    template <class Body>
    BW_KERNEL void for_each(int count, const Body &body) const {
#ifdef __CUDACC__
#pragma unroll 1
        for (int i = static_cast<int>(threadIdx.x); i < count; i += kCrewSize)
            body(i);
        __syncthreads();
#else
        for (int i = 0; i < count; ++i)
            body(i);
#endif
    }

    // A step that copies, with several loads in flight. Both ends are aligned to 16 bytes, and
    // `bytes` is a multiple of that.
    BW_KERNEL void copy(void *to, const void *from, int bytes) const {
        constexpr int kAtOnce = 4;
        const int count = bytes / 16;
        const int stride = divide_up(count, kAtOnce);
        for_each(stride, [&](int first) {
            Words<4> values[kAtOnce];
            BW_UNROLL
            for (int k = 0; k < kAtOnce; ++k)
                values[k] = load_as<Words<4>>(static_cast<const Words<4> *>(from) +
                                              min_int(first + k * stride, count - 1));
            BW_UNROLL
            for (int k = 0; k < kAtOnce; ++k)
                if (const int i = first + k * stride; i < count)
                    store_as(static_cast<Words<4> *>(to) + i, values[k]);
        });
    }

    // Adds to a sum that other threads add to in the same step, and returns what it was before.
    BW_KERNEL static uint32_t add(uint32_t &sum, uint32_t term) {
#ifdef __CUDACC__
        return atomicAdd(&sum, term);
#else
        return (sum += term) - term;
#endif
    }
};

} // namespace bw::jpeg::device
