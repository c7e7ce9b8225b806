// Moves each neighbour onto the current frame, margins included, in squares that have one vector
// each. An item is a run of squares in a row of one layer.
#pragma once

#include "me_core/flow/flow.h"
#include "runtime/pass.h"
#include "temporal/layers/layers.h"
#include "temporal/square.h"

BW_NAMESPACE_BEGIN(bw::temporal)

// The cells' vectors to each layer.
typedef struct Paths {
    Flow shape; // Without vectors.
    BW_GLOBAL Vector *vectors[kMaxLayers];
    // If set, they lead there from the layer before, except those of layers 0 and `earlier`.
    bool is_chained;
    int earlier;
} Paths;

typedef struct AlignPass {
    Grid grid; // The rows of each layer follow those of the one before.
    Paths paths;
    BW_GLOBAL uint8_t *sources[kMaxLayers]; // The origins of planes that are like the layers.
    int log2_step_x, log2_step_y;           // Their subsampling.
    BW_GLOBAL const Taps *taps;
    Layers layers; // Out.
} AlignPass;

// For a pixel of luma. In flow units.
BW_KERNEL Corner vector_to_layer(const Paths *paths, int layer, int x, int y) {
    const int nearest = layer < paths->earlier ? 0 : paths->earlier;
    Corner sum = {0, 0};
    for (int step = paths->is_chained ? nearest : layer; step <= layer; ++step) {
        const Vector vector = paths->vectors[step][node_index(
            paths->shape, (x + shift_rounded(sum.x, kFlowBits)) >> paths->shape.log2_step,
            (y + shift_rounded(sum.y, kFlowBits)) >> paths->shape.log2_step)];
        sum.x += vector.x;
        sum.y += vector.y;
    }
    return sum;
}

BW_KERNEL void align_layers(const AlignPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                            int row) {
    (void)scratch;
    const int rows = stored_side(pass->layers.first.height) / kSquare;
    const int layer = row / rows;
    if (!pass->layers.admission->is_usable[layer])
        return;
    const Plane target = layer_at(pass->layers, layer);
    Plane source = target;
    source.origin = pass->sources[layer];
    const int y = row % rows * kSquare - kPlaneMargin;
    const int end = min_int((run + 1) * kSquareRun, target.stride / kSquare);
    for (int square = run * kSquareRun + team.lane; square < end; square += team.size) {
        const int x = square * kSquare - kPlaneMargin;
        const Corner vector =
            vector_to_layer(&pass->paths, layer, (x + kSquare / 2) * (1 << pass->log2_step_x),
                            (y + kSquare / 2) * (1 << pass->log2_step_y));
        Square moved;
        fetch_square(source, pass->taps, x * kPhases + in_phases(vector.x, pass->log2_step_x),
                     y * kPhases + in_phases(vector.y, pass->log2_step_y), &moved);
        BW_UNROLL
        for (int line = 0; line < kSquare; ++line)
            for (int i = 0; i < kSquare; ++i)
                row16(target, y + line)[x + i] =
                    (uint16_t)clamp_int(moved.at[line][i], 0, kMaxSample);
    }
}

BW_PASS(AlignPass, align_layers, 32, NoScratch)

BW_NAMESPACE_END
