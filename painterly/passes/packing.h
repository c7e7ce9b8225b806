// The ways in which a GPU's histograms lie in scratch memory, and the room that each takes.
#pragma once

#include "painterly/brush.h"

BW_NAMESPACE_BEGIN(bw::paint)

// What a kernel is compiled for. A Tally takes 32-bit words, as few as it can, since each costs an
// addition for each pixel. The count stands at the top of the first. Where there is room, the bin's
// rank, 255 - bin, stands below it, and the greatest first word is then simply the winner's.
//
//     colours  words
//        1       1     count, rank, sum
//        1       2     count, rank       | sum
//        3       2     count, rank, sum  | 16-bit sum, 16-bit sum
//        3       3     count, sum        | sum | sum
//        3       4     count, rank       | sum | sum | sum
//        3       7     count, rank       | three sums of low bytes | three of high bytes
typedef struct Packing {
    int deep; // As in BinnedPicture.
    int colours, words;
    int columns;  // Of a strip.
    int weighted; // A pixel is added as many times as its weight says.
} Packing;

BW_CONSTANT(kPackings, 14);

// The fastest come first. The narrow ones hold any tally, and fit 256 bins into the scratch memory
// of any GPU.
BW_FUNCTION Packing packing_at(int index) {
    // clang-format off
    const Packing packings[kPackings] = {
        // deep, colours, words, columns, weighted
        {0, 1, 1, 32, 0},
        {0, 1, 2, 32, 0},
        {0, 3, 2, 32, 0},
        {0, 3, 3, 32, 0},
        {0, 3, 4, 32, 0},
        {1, 1, 2, 32, 0},
        {1, 3, 3, 32, 0},
        {1, 3, 4, 32, 0},
        {0, 3, 4, 4, 0},
        {1, 3, 4, 4, 0},
        {0, 3, 4, 32, 1},
        {1, 3, 7, 32, 1},
        {0, 3, 4, 4, 1},
        {1, 3, 7, 2, 1},
    };
    // clang-format on
    return packings[index];
}

BW_CONSTANT(kMaxColumnLanes, 16);

// Weighted totals leave room for fewer carries when a column's lanes add them up.
BW_FUNCTION int max_column_lanes(Packing packing) {
    return packing.weighted ? kMaxColumnLanes / 2 : kMaxColumnLanes;
}

BW_FUNCTION int square_area(int radius) {
    return (2 * radius + 1) * (2 * radius + 1);
}

// The bits below the count: at least 17, or 9 if it is weighted.
BW_FUNCTION int count_shift(Packing packing, int radius) {
    return 31 - floor_log2((uint32_t)square_area(radius)) - packing.weighted * kWeightBits;
}

BW_FUNCTION int has_rank(Packing packing) {
    return packing.words != 3;
}

BW_FUNCTION int splits_sums(Packing packing) {
    return packing.words == 7;
}

// The room for a sum in the first word, given the bits below the count.
BW_FUNCTION int sum_bits(Packing packing, int below_count) {
    return has_rank(packing) ? below_count - 8 : below_count;
}

// A strip's scratch memory is rows of one 32-bit word for each column: the histograms, and then
// the notes in which a column's lanes, if there are several, gather their fullest bin and Blend.
BW_CONSTANT(kNoteRows, 1 + 8);

BW_FUNCTION int scratch_bytes(Packing packing, Brush brush, int column_lanes) {
    return (brush.levels * packing.words + (column_lanes > 1 ? kNoteRows : 0)) * packing.columns *
           4;
}

BW_NAMESPACE_END
