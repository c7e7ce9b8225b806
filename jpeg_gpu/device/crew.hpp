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

    // A step that sets to[i] to convert(from[i]), with several loads in flight.
    template <class T, class Convert>
    BW_KERNEL void transform(void *to, const void *from, int count, const Convert &convert) const {
        constexpr int kAtOnce = 4;
        const int stride = divide_up(count, kAtOnce);
        for_each(stride, [&](int first) {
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
    BW_KERNEL void copy(void *to, const void *from, int bytes) const {
        transform<Words<4>>(to, from, bytes / 16, [](Words<4> words) { return words; });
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
