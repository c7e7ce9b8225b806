// Finds the pixels of captions and logos, which are too thin for a cell to follow. They are alike
// in both frames, and unlike what the flow leads to. An item is a run of cells in one row.
#pragma once

#include "temporal/interpolate/carry.h"
#include "temporal/interpolate/cost.h"

BW_NAMESPACE_BEGIN(bw::temporal)

// A bit for each pixel of each cell, row by row.
typedef struct Stencil {
    Flow shape;
    BW_GLOBAL uint16_t *cells;
} Stencil;

BW_KERNEL bool is_marked(Stencil stencil, int x, int y) {
    const int cell = stencil.cells[node_index(stencil.shape, x >> 2, y >> 2)];
    return cell >> ((y & 3) * kCellSize + (x & 3)) & 1;
}

// Whether anything is marked in the 2x2 cells from that of a pixel on.
BW_KERNEL bool has_marks_from(Stencil stencil, int x, int y) {
    int marks = 0;
    BW_UNROLL
    for (int i = 0; i < 4; ++i)
        marks |= stencil.cells[node_index(stencil.shape, (x >> 2) + i % 2, (y >> 2) + i / 2)];
    return marks != 0;
}

typedef struct MarkPass {
    Grid grid;
    PairFlows flows;
    BW_GLOBAL const Span *span;
    Lumas lumas;
    BW_GLOBAL uint8_t *outer[2]; // The origins of the frames beside pair 0, or null.
    Stencil marks;               // Out.
} MarkPass;

BW_CONSTANT(kStillChange, 8 * kStep);    // A caption's pixel changes by less than this...
BW_CONSTANT(kLeastContrast, 32 * kStep); // ...and stands out by more than this.
BW_CONSTANT(kCaptionRows, 8);            // Of cells: half the height of a bold caption, at most.

BW_KERNEL bool is_moving(Vector vector) {
    return abs_int(vector.x) + abs_int(vector.y) > kFlowUnit;
}

// The flow of the ground behind a cell: its own, or else one that is both above and below it.
BW_KERNEL Vector ground_flow(const PairFlows *flows, int pair, int column, int row) {
    const Vector own = vector_of_cell(flows, pair, 0, node_index(flows->shape, column, row));
    const Vector above =
        vector_of_cell(flows, pair, 0, node_index(flows->shape, column, row - kCaptionRows));
    const Vector below =
        vector_of_cell(flows, pair, 0, node_index(flows->shape, column, row + kCaptionRows));
    return !is_moving(own) && move_alike(above, below) ? above : own;
}

// How far a value lies outside the 2x2 samples from (x, y) on. Beyond the picture it is 0.
BW_KERNEL int excess_over(Plane luma, int x, int y, int value) {
    if (x < 0 || y < 0 || x >= luma.width || y >= luma.height)
        return 0;
    BW_GLOBAL const uint16_t *above = row16(luma, y) + x;
    BW_GLOBAL const uint16_t *below = above + luma.stride;
    return max_int(value - max_int(max_int(above[0], above[1]), max_int(below[0], below[1])),
                   min_int(min_int(above[0], above[1]), min_int(below[0], below[1])) - value);
}

// A caption stays for more than two frames, but it may begin or end with these.
BW_KERNEL bool lasts(const MarkPass *pass, int x, int y, int value) {
    BW_GLOBAL const Span *span = pass->span;
    bool is_so = span->outer_times[0] == 0 && span->outer_times[1] == 0;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        Plane outer = pass->lumas.current;
        outer.origin = pass->outer[end];
        is_so |= span->outer_times[end] != 0 && abs_int(value - row16(outer, y)[x]) < kStillChange;
    }
    return is_so;
}

BW_KERNEL int marks_of_cell(const MarkPass *pass, int first, int column, int row) {
    const Vector flow = ground_flow(&pass->flows, first, column, row);
    const Plane before = luma_of(&pass->lumas, first);
    const Plane after = luma_of(&pass->lumas, first + 1);
    int marks = 0;
    for (int i = 0; is_moving(flow) && i < kCellSize * kCellSize; ++i) {
        const int x = column * kCellSize + i % kCellSize;
        const int y = row * kCellSize + i / kCellSize;
        const int value = row16(before, y)[x];
        if (abs_int(value - row16(after, y)[x]) >= kStillChange)
            continue;
        const int ahead =
            excess_over(after, x + (flow.x >> kFlowBits), y + (flow.y >> kFlowBits), value);
        const int back =
            excess_over(before, x + (-flow.x >> kFlowBits), y + (-flow.y >> kFlowBits), value);
        marks |= (max_int(ahead, back) > kLeastContrast && lasts(pass, x, y, value)) << i;
    }
    return marks;
}

BW_KERNEL void mark_captions(const MarkPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                             int row) {
    (void)scratch;
    if (!is_between(pass->span))
        return;
    const int columns = pass->marks.shape.columns;
    for (int column = part * kNodeRun + team.lane; column < min_int((part + 1) * kNodeRun, columns);
         column += team.size)
        pass->marks.cells[row * columns + column] =
            (uint16_t)marks_of_cell(pass, pass->span->first, column, row);
}

BW_PASS(MarkPass, mark_captions, 32, NoScratch)

// Drops marks that are too few to be more than chance. The others grow by a pixel, since a letter's
// edge is partly ground.
typedef struct GrowPass {
    Grid grid;
    BW_GLOBAL const Span *span;
    Stencil marks;
    Stencil captions; // Out.
} GrowPass;

BW_CONSTANT(kLeastMarks, 6); // In 3x3 cells.

BW_KERNEL int grown_cell(Stencil marks, int column, int row) {
    int count = 0;
    for (int i = 0; i < 9; ++i)
        for (int bits = marks.cells[node_index(marks.shape, column + i % 3 - 1, row + i / 3 - 1)];
             bits; bits &= bits - 1)
            ++count;
    int grown = 0;
    for (int i = 0; count >= kLeastMarks && i < kCellSize * kCellSize; ++i)
        for (int near = 0; near < 9; ++near)
            grown |= is_marked(marks, column * kCellSize + i % kCellSize + near % 3 - 1,
                               row * kCellSize + i / kCellSize + near / 3 - 1)
                     << i;
    return grown;
}

BW_KERNEL void grow_captions(const GrowPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                             int row) {
    (void)scratch;
    if (!is_between(pass->span))
        return;
    const int columns = pass->marks.shape.columns;
    for (int column = part * kNodeRun + team.lane; column < min_int((part + 1) * kNodeRun, columns);
         column += team.size)
        pass->captions.cells[row * columns + column] =
            (uint16_t)grown_cell(pass->marks, column, row);
}

BW_PASS(GrowPass, grow_captions, 32, NoScratch)

BW_NAMESPACE_END
