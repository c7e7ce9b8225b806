// Moves and shuffles several bytes at a time: one instruction each on a GPU.
#pragma once

#include "base/portable.h"

#include <cstring>
#include <memory>

namespace bw::jpeg::device {

// A word's first byte in memory is its lowest, on every processor that has CUDA or Highway's SIMD.
template <int kCount>
struct alignas(4 * kCount) Words {
    uint32_t at[kCount];
};

// `from` and `to` are aligned for a T, whatever they point into.
template <class T>
BW_FUNCTION T load_as(const void *from) {
#ifdef __CUDA_ARCH__
    return *static_cast<const T *>(from);
#else
    T value;
    std::memcpy(&value, std::assume_aligned<alignof(T)>(static_cast<const char *>(from)),
                sizeof(T));
    return value;
#endif
}

template <class T>
BW_FUNCTION void store_as(void *to, const T &value) {
#ifdef __CUDA_ARCH__
    *static_cast<T *>(to) = value;
#else
    std::memcpy(std::assume_aligned<alignof(T)>(static_cast<char *>(to)), &value, sizeof(T));
#endif
}

// Names the source of each byte for pick_bytes(): 0 to 3 are `low`'s bytes, and 4 to 7 `high`'s.
BW_FUNCTION uint32_t selector(int first, int second, int third = 0, int fourth = 0) {
    return first | second << 4 | third << 8 | fourth << 12;
}

BW_FUNCTION uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t order) {
#ifdef __CUDA_ARCH__
    return __byte_perm(low, high, order);
#else
    const uint64_t both = uint64_t{high} << 32 | low;
    uint32_t picked = 0;
    for (int i = 0; i < 4; ++i)
        picked |= static_cast<uint32_t>(both >> 8 * (order >> 4 * i & 7) & 0xFF) << 8 * i;
    return picked;
#endif
}

// The upper word of the pair, once shifted left by `bits` modulo 32.
BW_FUNCTION uint32_t funnel_left(uint32_t high, uint32_t low, uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __funnelshift_l(low, high, bits);
#else
    return static_cast<uint32_t>((uint64_t{high} << 32 | low) << bits % 32 >> 32);
#endif
}

// Each of the four is 0 to 255.
BW_FUNCTION uint32_t pack_bytes(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth) {
    return first + (second << 8) + (third << 16) + (fourth << 24);
}

BW_FUNCTION uint8_t byte_of(uint32_t word, int index) {
    return static_cast<uint8_t>(word >> 8 * index);
}

// Stores the bytes of `words` at any address, in as few stores as its alignment allows.
template <int kCount>
BW_FUNCTION void store_unaligned(uint8_t *to, const uint32_t (&words)[kCount]) {
    static_assert(kCount % 2 == 0);
    const auto address = reinterpret_cast<uintptr_t>(to);
    if (address % 8 == 0) {
        BW_UNROLL
        for (int i = 0; i < kCount; i += 2)
            store_as(to + 4 * i, Words<2>{{words[i], words[i + 1]}});
        return;
    }
    const int head = static_cast<int>(-address % 4); // The bytes before a word's boundary.
    const uint32_t order = selector(0, 1, 2, 3) + selector(1, 1, 1, 1) * head;
    BW_UNROLL
    for (int i = 0; i + 1 < kCount; ++i)
        store_as(to + head + 4 * i, pick_bytes(words[i], words[i + 1], order));
    uint8_t *last = to + 4 * (kCount - 1);
    if (head == 0) {
        store_as(last, words[kCount - 1]);
        return;
    }
    BW_UNROLL
    for (int i = 0; i < 4; ++i) {
        if (i < head)
            to[i] = byte_of(words[0], i);
        else
            last[i] = byte_of(words[kCount - 1], i);
    }
}

} // namespace bw::jpeg::device
