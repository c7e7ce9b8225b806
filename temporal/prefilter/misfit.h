// Measures how far each layer is from the current picture, in squares. An item is a run of squares
// in a row of one layer.
#pragma once

#include "runtime/pass.h"
#include "temporal/layers/layers.h"
#include "temporal/square.h"

BW_NAMESPACE_BEGIN(bw::temporal)

// The squares that cover a plane, for each layer in turn.
typedef struct Misfits {
    Grid squares;
    BW_GLOBAL uint32_t *errors; // In the unit of squared_error(), and under 2^28.
} Misfits;

typedef struct MisfitPass {
    Grid grid;
    Plane current;
    Layers layers;
    Misfits misfits; // Out.
} MisfitPass;

// Noise is spread over all frequencies. A square that is brighter or darker as a whole shows a real
// change, and one that is cheap to code. So its mean difference counts this many times more.
BW_CONSTANT(kSmoothWeight, 14);

// In 256ths of the square of an 8-bit step.
BW_FUNCTION uint32_t squared_error(int a, int b) {
    const uint32_t error = (uint32_t)abs_int(a - b) >> 4;
    return error * error;
}

BW_KERNEL void measure_misfits(const MisfitPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                               int run, int row) {
    (void)scratch;
    const Grid squares = pass->misfits.squares;
    const int layer = row / squares.rows;
    if (!pass->layers.admission->is_usable[layer])
        return;
    const Plane moved = layer_at(pass->layers, layer);
    const int top = row % squares.rows * kSquare;
    const int end = min_int((run + 1) * kSquareRun, squares.columns);
    for (int square = run * kSquareRun + team.lane; square < end; square += team.size) {
        uint32_t energy = 0;
        int sum = 0;
        BW_UNROLL
        for (int y = top; y < top + kSquare; ++y) {
            for (int x = square * kSquare; x < (square + 1) * kSquare; ++x) {
                energy += squared_error(row16(pass->current, y)[x], row16(moved, y)[x]);
                sum += row16(pass->current, y)[x] - row16(moved, y)[x];
            }
        }
        const int area = kSquare * kSquare;
        pass->misfits.errors[row * squares.columns + square] =
            energy / area + kSmoothWeight * squared_error(sum / area, 0);
    }
}

BW_PASS(MisfitPass, measure_misfits, 32, NoScratch)

BW_NAMESPACE_END
