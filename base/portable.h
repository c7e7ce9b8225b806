// The subset of C that C++, CUDA and OpenCL C share. Files ending in .h are written in it:
// no references, templates, overloads or global tables, and an address space on every pointer to
// memory that is not a thread's own.
#pragma once

#ifdef __OPENCL_C_VERSION__

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULONG_MAX

#define BW_NAMESPACE_BEGIN(name)
#define BW_NAMESPACE_END
#define BW_CONSTANT(name, value) enum { name = (value) }
#define BW_GLOBAL __global
#define BW_LOCAL __local
#define BW_FUNCTION static inline
#define BW_KERNEL static inline
#define BW_RESTRICT restrict
#define BW_KEEP_LOOP
#define BW_UNROLL _Pragma("unroll")

#else

#include <cmath>
#include <cstddef>
#include <cstdint>

#define BW_NAMESPACE_BEGIN(name) namespace name {
#define BW_NAMESPACE_END }
#define BW_CONSTANT(name, value) constexpr int name = (value)
#define BW_GLOBAL // Device memory.
#define BW_LOCAL  // A team's scratch memory.
#define BW_RESTRICT __restrict__

#ifndef BW_INLINE
#define BW_INLINE inline
#endif

// A BW_FUNCTION runs anywhere. A BW_KERNEL runs only in a pass, and may call a team's functions.
#ifdef __CUDACC__
#define BW_FUNCTION __host__ __device__ inline
#define BW_KERNEL __device__ inline
#define BW_KEEP_LOOP
#define BW_UNROLL _Pragma("unroll")
#else
#define BW_FUNCTION BW_INLINE
#define BW_KERNEL BW_INLINE
#define BW_UNROLL _Pragma("GCC unroll 16")
#define BW_KEEP_LOOP _Pragma("GCC unroll 1") // Unrolled first, it would not vectorise.
#endif

#endif

BW_NAMESPACE_BEGIN(bw)

typedef struct Grid {
    int columns, rows;
} Grid;

BW_FUNCTION int min_int(int a, int b) {
    return a < b ? a : b;
}

BW_FUNCTION int max_int(int a, int b) {
    return a > b ? a : b;
}

BW_FUNCTION int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

BW_FUNCTION int abs_int(int value) {
    return value < 0 ? -value : value;
}

BW_FUNCTION uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

BW_FUNCTION int64_t max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

BW_FUNCTION int64_t clamp_i64(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

BW_FUNCTION int shift_rounded(int value, int bits) {
    return (value + (1 << bits >> 1)) >> bits;
}

// To the nearest, for a divisor above 0.
BW_FUNCTION int64_t divide_rounded(int64_t value, int64_t divisor) {
    return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

// As divide_rounded(), in 32 bits, which a GPU divides far more quickly.
BW_FUNCTION int quotient_rounded(int value, int divisor) {
    return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

BW_FUNCTION int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

BW_FUNCTION int round_up(int value, int multiple) {
    return divide_up(value, multiple) * multiple;
}

// `value` is above 0.
BW_FUNCTION int floor_log2(uint32_t value) {
#if defined(__OPENCL_C_VERSION__)
    return 31 - (int)clz(value);
#elif defined(__CUDA_ARCH__)
    return 31 - __clz((int)value);
#else
    return 31 - __builtin_clz(value);
#endif
}

// The place of the lowest bit that is set. There is one.
BW_FUNCTION int lowest_bit(uint32_t bits) {
    return floor_log2(bits & (0 - bits));
}

// Exact whatever the device's float square root rounds to: that is only the first guess.
BW_FUNCTION uint32_t floor_sqrt(uint32_t value) {
#ifdef __OPENCL_C_VERSION__
    uint64_t root = (uint64_t)sqrt((float)value);
#else
    uint64_t root = (uint64_t)sqrtf((float)value);
#endif
    root -= root * root > value;
    root += (root + 1) * (root + 1) <= value;
    return (uint32_t)root;
}

BW_NAMESPACE_END
