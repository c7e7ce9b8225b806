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
// addition for each pixel. The count stands at the top of the first:
//
//     colours  words
//        1       1     count, sum
//        1       2     count       | sum
//        3       2     count, sum  | 16-bit sum, 16-bit sum
//        3       3     count, sum  | sum | sum
//        3       4     count       | sum | sum | sum
typedef struct Packing {
    int deep; // As in BinnedPicture.
    int colours, words;
    int columns; // Of a strip.
} Packing;

// X(deep, colours, words, columns), the fastest first. The last two hold any tally, and fit 256
// bins into the scratch memory of any GPU.
#define BW_PAINT_PACKINGS(X)                                                                       \
    X(0, 1, 1, 32)                                                                                 \
    X(0, 1, 2, 32)                                                                                 \
    X(0, 3, 2, 32)                                                                                 \
    X(0, 3, 3, 32)                                                                                 \
    X(0, 3, 4, 32)                                                                                 \
    X(1, 1, 2, 32)                                                                                 \
    X(1, 3, 3, 32)                                                                                 \
    X(1, 3, 4, 32)                                                                                 \
    X(0, 3, 4, 4)                                                                                  \
    X(1, 3, 4, 4)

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

// The bits below the count: at least 17.
BW_FUNCTION int count_shift(int radius) {
    return 31 - floor_log2((uint32_t)square_area(radius));
}

BW_FUNCTION int can_hold(Packing packing, const SlidePass *pass) {
    if (packing.deep != pass->binned.deep || packing.colours < pass->target.colour_count)
        return 0;
    if (packing.words > packing.colours)
        return 1;
    const int greatest_sample = (1 << pass->target.colours[0].depth) - 1;
    const int sum_bits = packing.words < packing.colours ? 16 : count_shift(pass->brush.radius);
    return (square_area(pass->brush.radius) * greatest_sample) >> sum_bits == 0;
}

// A strip's scratch memory is rows of one 32-bit word for each column: the histograms, and then
// for each member of a crew the notes that it leaves for the others: its fullest bin, its Blend.
BW_CONSTANT(kNoteRows, 1 + 8);

BW_FUNCTION int scratch_bytes(Packing packing, Brush brush, int crew) {
    const int note_rows = brush.softness > 0 ? kNoteRows : 1;
    return (brush.levels * packing.words + crew * note_rows) * packing.columns * 4;
}

BW_NAMESPACE_END

#endif
