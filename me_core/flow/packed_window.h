// The flow's primitives, as window.h describes them, for GPUs. Lanes share out a window's rows,
// each of which is four words. A back end supplies these:
//
//     load_word(address)                  from memory that no one writes during the pass
//     straddling_word(low, high, skip)    the word that starts 0 to 4 bytes into `low`
//     add_sad4(a, b, sum), average4(a, b) of four pairs of bytes; averages round up
#pragma once

#include "me_core/flow/pyramid.h"
#include "runtime/team.h"

#ifdef __OPENCL_C_VERSION__
#include "me_core/opencl/packed.cl"
#else
#include "me_core/cuda/packed.cuh"
namespace bw::me {
using cuda::add_sad4, cuda::average4, cuda::load_word, cuda::straddling_word;
}
#endif

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kWindowWords, 2 * kWindowSize / 4);

typedef struct WindowRow {
    uint32_t words[kWindowWords];
} WindowRow;

// Five aligned words hold the row, and also the one two bytes to its right.
BW_KERNEL WindowRow load_window_row(BW_GLOBAL const uint8_t *row, int half_x) {
    const uint32_t skip = (uint32_t)((uintptr_t)row & 2);
    BW_GLOBAL const uint8_t *aligned = row - skip;
    WindowRow result;
    uint32_t low = load_word(aligned);
    BW_UNROLL
    for (int i = 0; i < kWindowWords; ++i) {
        const uint32_t high = load_word(aligned + 4 * (i + 1));
        result.words[i] = straddling_word(low, high, skip);
        if (half_x)
            result.words[i] = average4(result.words[i], straddling_word(low, high, skip + 2));
        low = high;
    }
    return result;
}

BW_KERNEL uint32_t window_texture(Team team, BW_GLOBAL const uint8_t *current, int stride) {
    uint32_t sum = 0;
    for (int y = team.lane; y < kWindowSize; y += team.size) {
        BW_UNROLL
        for (int i = 0; i < kWindowWords; ++i)
            sum = add_sad4(load_word(current + y * stride + 4 * i), kFlatSlope * 0x01010101U, sum);
    }
    return sum;
}

// A lane takes rows that follow one another, so that one's lower row is the next one's upper.
BW_KERNEL uint32_t window_distance(Team team, BW_GLOBAL const uint8_t *current,
                                   BW_GLOBAL const uint8_t *reference, int stride, int half_x,
                                   int half_y) {
    const int rows = divide_up(kWindowSize, team.size);
    const int first = team.lane * rows;
    if (first >= kWindowSize)
        return 0;
    uint32_t sum = 0;
    WindowRow upper = load_window_row(reference + first * stride, half_x);
    BW_UNROLL
    for (int j = 0; j < rows; ++j) {
        const int y = first + j;
        const WindowRow lower =
            half_y || j < rows - 1 ? load_window_row(reference + (y + 1) * stride, half_x) : upper;
        BW_UNROLL
        for (int i = 0; i < kWindowWords; ++i)
            sum = add_sad4(load_word(current + y * stride + 4 * i),
                           half_y ? average4(upper.words[i], lower.words[i]) : upper.words[i], sum);
        upper = lower;
    }
    return sum;
}

BW_NAMESPACE_END
