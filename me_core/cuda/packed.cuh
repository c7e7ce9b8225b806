// Instructions on samples that are packed into words.
#pragma once

#include <cstdint>

namespace bw::me::cuda {

template <class T>
__device__ T load_aligned(const void *address) {
    return *static_cast<const T *>(address);
}

__device__ inline uint32_t load_word(const uint8_t *aligned) {
    return __ldg(reinterpret_cast<const uint32_t *>(aligned));
}

// The word that starts `skip` bytes, 0 to 4, into `low`.
__device__ inline uint32_t straddling_word(uint32_t low, uint32_t high, uint32_t skip) {
    return __funnelshift_rc(low, high, 8 * skip);
}

__device__ inline uint32_t average4(uint32_t a, uint32_t b) {
    return __vavgu4(a, b);
}

// `sum` plus the absolute differences of four pairs of bytes.
__device__ inline uint32_t add_sad4(uint32_t a, uint32_t b, uint32_t sum) {
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
    return sum;
}

// `sum` plus the dot product of four unsigned bytes with four signed ones.
__device__ inline int add_dot4(uint32_t samples, uint32_t taps, int sum) {
    asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(samples), "r"(taps), "r"(sum));
    return sum;
}

// `sum` plus `factor`, a signed byte, times each of a word's two unsigned halves.
__device__ inline uint32_t add_halves(uint32_t halves, int factor, uint32_t sum) {
    const uint32_t factors = (factor & 0xff) * 0x101;
    asm("dp2a.lo.u32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(halves), "r"(factors), "r"(sum));
    return sum;
}

// `sum` plus the dot product of eight signed 16-bit values, two a word, with eight signed bytes.
__device__ inline int add_dot8(const uint32_t *pairs, int step, uint64_t taps, int sum) {
    const auto first = static_cast<int>(taps);
    const auto last = static_cast<int>(taps >> 32);
    sum = __dp2a_lo(static_cast<int>(pairs[0]), first, sum);
    sum = __dp2a_hi(static_cast<int>(pairs[step]), first, sum);
    sum = __dp2a_lo(static_cast<int>(pairs[2 * step]), last, sum);
    return __dp2a_hi(static_cast<int>(pairs[3 * step]), last, sum);
}

// The low halves of two words, as one.
__device__ inline uint32_t pack_halves(uint32_t low, uint32_t high) {
    return __byte_perm(low, high, 0x5410);
}

// `kCount` words from any byte address. It may read up to 4 bytes more on either side.
template <int kCount>
__device__ void load_unaligned(const void *address, uint32_t (&words)[kCount]) {
    const auto place = reinterpret_cast<uintptr_t>(address);
    const auto *aligned = reinterpret_cast<const uint32_t *>(
        place & ~uintptr_t{3}); // NOLINT(performance-no-int-to-ptr)
    uint32_t low = __ldg(aligned);
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
        const uint32_t high = __ldg(aligned + i + 1);
        words[i] = __funnelshift_r(low, high, static_cast<uint32_t>(place) * 8);
        low = high;
    }
}

} // namespace bw::me::cuda
