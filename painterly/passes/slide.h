// SlidePass: how a GPU paints. Each column of a strip has a histogram of its square in scratch
// memory. A step down adds the row that enters the square and takes away the row that leaves it.
//
// A thread block owns a strip. Neighbouring threads own neighbouring columns, so that their
// histograms lie in different banks whichever bins they touch. Large histograms leave room for few
// blocks, and large radii call for tall strips; to keep the GPU busy then, each column has a crew
// of several threads, which share out its pixels and its bins.
#ifndef BLOCKWARP_PAINTERLY_PASSES_SLIDE_H
#define BLOCKWARP_PAINTERLY_PASSES_SLIDE_H

#include "painterly/passes/bin.h"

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

// X(deep, colours, words, columns, weighted), the fastest first. The narrow ones hold any tally,
// and fit 256 bins into the scratch memory of any GPU.
#define BW_PAINT_PACKINGS(X)                                                                       \
    X(0, 1, 1, 32, 0)                                                                              \
    X(0, 1, 2, 32, 0)                                                                              \
    X(0, 3, 2, 32, 0)                                                                              \
    X(0, 3, 3, 32, 0)                                                                              \
    X(0, 3, 4, 32, 0)                                                                              \
    X(1, 1, 2, 32, 0)                                                                              \
    X(1, 3, 3, 32, 0)                                                                              \
    X(1, 3, 4, 32, 0)                                                                              \
    X(0, 3, 4, 4, 0)                                                                               \
    X(1, 3, 4, 4, 0)                                                                               \
    X(0, 3, 4, 32, 1)                                                                              \
    X(1, 3, 7, 32, 1)                                                                              \
    X(0, 3, 4, 4, 1)                                                                               \
    X(1, 3, 7, 2, 1)

BW_CONSTANT(kMaxCrew, 16);

// Weighted totals leave room for fewer carries when a crew adds them up.
BW_FUNCTION int max_crew(Packing packing) {
    return packing.weighted ? kMaxCrew / 2 : kMaxCrew;
}

typedef struct Member {
    int column;      // Within the strip.
    int index, crew; // Within the column's crew, and its size.
} Member;

// An item is a strip.
typedef struct SlidePass {
    BinnedPicture binned;
    Canvas target;
    Brush brush;
    int strip_rows;
} SlidePass;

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

BW_FUNCTION int can_hold(Packing packing, const SlidePass *pass) {
    if (packing.deep != pass->binned.deep || packing.colours < pass->target.colour_count)
        return 0;
    if (packing.words > packing.colours)
        return 1;
    const int greatest_sample = (1 << pass->target.colours[0].depth) - 1;
    const int in_first = sum_bits(packing, count_shift(packing, pass->brush.radius));
    const int room = packing.words < packing.colours ? min_int(in_first, 16) : in_first;
    return (square_area(pass->brush.radius) * greatest_sample) >> room == 0;
}

// A strip's scratch memory is rows of one 32-bit word for each column: the histograms, and then
// the notes in which a crew of more than one gathers its fullest bin and its Blend.
BW_CONSTANT(kNoteRows, 1 + 8);

BW_FUNCTION int scratch_bytes(Packing packing, Brush brush, int crew) {
    return (brush.levels * packing.words + (crew > 1 ? kNoteRows : 0)) * packing.columns * 4;
}

BW_NAMESPACE_END

#endif
