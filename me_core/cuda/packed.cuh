// Instructions on samples that are packed into words.
#pragma once

#include "cuda/architecture.hpp"

#include <cstdint>

namespace bw::me::cuda {

using bw::cuda::kArchitecture;

// Which packed operations are one instruction. The compiler builds a missing one from 3 to 8, so
// there the metrics take another way.
constexpr bool kHasByteDifferences = kArchitecture < bw::cuda::kGeForceBlackwell;
constexpr bool kHasHalfMinima = kArchitecture >= bw::cuda::kHopper;
constexpr bool kHasHalfFloatMinima = kArchitecture >= bw::cuda::kAmpere;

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
    if constexpr (!kHasByteDifferences) // The compiler's own form adds `sum` in a further step.
        return __dp4a(__vabsdiffu4(a, b), 0x01010101U, sum);
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
    return sum;
}

// `sum` plus the dot product of four unsigned bytes with four signed ones.
__device__ inline int add_dot4(uint32_t samples, uint32_t taps, int sum) {
    asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(samples), "r"(taps), "r"(sum));
    return sum;
}

// The lesser of each half. All four are under 0x7c00, and so in the same order as 16-bit floats.
__device__ inline uint32_t lesser_halves(uint32_t a, uint32_t b) {
    if constexpr (!kHasHalfMinima && kHasHalfFloatMinima) {
        asm("min.f16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
        return a;
    }
    return __vminu2(a, b);
}

// `sum` plus a word's two unsigned halves, each times a signed byte.
__device__ inline uint32_t add_halves(uint32_t halves, int of_low, int of_high, uint32_t sum) {
    const uint32_t factors = (of_low & 0xff) | (of_high & 0xff) << 8;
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

// Four values, each clamped to an unsigned byte, as one word.
__device__ inline uint32_t pack_clamped_bytes(const int *values) {
    uint32_t word = 0;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(word) : "r"(values[3]), "r"(values[2]));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(values[1]), "r"(values[0]));
    return word;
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
