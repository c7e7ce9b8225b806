// Motion compensation: replaces one component of a picture by its prediction, or by the residual.
//
// It is HEVC's inter prediction with default weights (ITU-T H.265, 8.5.3.3), at up to 16 bits as in
// its extended precision. A team takes a block piece by piece, and lanes share out the columns.
#pragma once

#include "base/component.h"
#include "me_core/cost.h"
#include "me_core/geometry.h"
#include "me_core/interpolation.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

// Blocks are predicted in pieces of this size at most, which bounds the scratch memory.
BW_CONSTANT(kPieceWidth, 32);
BW_CONSTANT(kPieceHeight, 16);

typedef struct PredictedBlock {
    uint16_t x, y;
    uint8_t width, height;
    uint8_t count;     // 1, or 2 predictions that are averaged.
    uint8_t source[2]; // Indices of the pass's references.
    Vector vector[2];
} PredictedBlock;

typedef struct PredictionPass {
    Grid grid; // A column a block, and one row.
    BW_GLOBAL const PredictedBlock *blocks;
    Component canvas;
    Component references[kMaxReferences]; // Of the canvas's size and depth.
    int taps;                             // kLumaTaps or kChromaTaps.
    int residual;                         // If so, it is shown around the middle value...
    int lowest, highest;                  // ...and within these.
} PredictionPass;

typedef struct PredictionScratch {
    int window[kPieceHeight + kLumaTaps - 1][kPieceWidth + kLumaTaps];
    int rows_filtered[kPieceHeight + kLumaTaps - 1][kPieceWidth];
    int sum[kPieceHeight][kPieceWidth];
} PredictionScratch;

// A vector's component along one axis, as a filter and the offset of its first tap.
typedef struct Phase {
    int offset;
    uint64_t filter;
} Phase;

// HEVC has no 4:1:1 or 4:1:0, whose sixteenths of a sample are rounded down to eighths.
BW_KERNEL Phase phase_of(int quarter_pixels, int log2_step, int taps) {
    const int eighths = 2 * quarter_pixels >> log2_step;
    const Phase phase = {(eighths >> 3) - (taps / 2 - 1), taps == kLumaTaps
                                                              ? luma_filter(quarter_pixels & 3)
                                                              : chroma_filter(eighths & 7)};
    return phase;
}

// The bits that filtering a row drops, so that the columns' sums fit.
BW_KERNEL int row_filter_shift(int depth) {
    return min_int(depth - 8, 4);
}

// The commonest layout, which gets plain array loops that the compiler can vectorise.
BW_KERNEL bool is_byte_plane(Component component) {
    return component.step_bytes == 1;
}

BW_KERNEL void load_window(Team team, BW_LOCAL PredictionScratch *scratch, Component reference,
                           Rectangle window) {
    const bool plain =
        is_byte_plane(reference) && window.x >= 0 && window.x + window.width <= reference.width;
    for (int y = 0; y < window.height; ++y) {
        const int row = clamp_int(window.y + y, 0, reference.height - 1);
        if (plain) {
            BW_GLOBAL const uint8_t *bytes = component_at(reference, window.x, row);
            for (int x = team.lane; x < window.width; x += team.size)
                scratch->window[y][x] = bytes[x];
        } else {
            for (int x = team.lane; x < window.width; x += team.size)
                scratch->window[y][x] =
                    load_sample(reference, clamp_int(window.x + x, 0, reference.width - 1), row);
        }
    }
}

// Adds one reference's prediction to the sum, with 6 - row_filter_shift() bits of fraction.
BW_KERNEL void add_prediction(Team team, BW_LOCAL PredictionScratch *scratch, Component reference,
                              Rectangle piece, Vector vector, int taps) {
    const Phase across = phase_of(vector.x, reference.log2_step_x, taps);
    const Phase down = phase_of(vector.y, reference.log2_step_y, taps);
    const Rectangle window = {piece.x + across.offset, piece.y + down.offset,
                              piece.width + taps - 1, piece.height + taps - 1};
    const int shift = row_filter_shift(reference.depth);

    team_sync(team);
    load_window(team, scratch, reference, window);
    team_sync(team);
    for (int y = 0; y < window.height; ++y) {
        for (int x = team.lane; x < piece.width; x += team.size) {
            int sum = 0;
            BW_UNROLL
            for (int tap = 0; tap < taps; ++tap)
                sum += filter_tap(across.filter, tap) * scratch->window[y][x + tap];
            scratch->rows_filtered[y][x] = sum >> shift;
        }
    }
    // A lane reads only the columns that it wrote, so it need not wait for the others.
    for (int y = 0; y < piece.height; ++y) {
        for (int x = team.lane; x < piece.width; x += team.size) {
            int sum = 0;
            BW_UNROLL
            for (int tap = 0; tap < taps; ++tap)
                sum += filter_tap(down.filter, tap) * scratch->rows_filtered[y + tap][x];
            scratch->sum[y][x] += sum >> 6;
        }
    }
}

// What is shown for a sample, from the sum of its `count` predictions.
BW_KERNEL int shown_sample(const PredictionPass *pass, int source, int sum, int count) {
    const int shift = 6 - row_filter_shift(pass->canvas.depth) + count - 1;
    const int middle = 1 << (pass->canvas.depth - 1);
    const int predicted = clamp_int((sum + (1 << (shift - 1))) >> shift, 0, 2 * middle - 1);
    const int residual = clamp_int(middle + source - predicted, pass->lowest, pass->highest);
    return pass->residual ? residual : predicted;
}

BW_KERNEL void store_piece(const PredictionPass *pass, Team team,
                           BW_LOCAL const PredictionScratch *scratch, Rectangle piece, int count) {
    const Component canvas = pass->canvas;
    for (int y = 0; y < piece.height; ++y) {
        if (is_byte_plane(canvas)) {
            BW_GLOBAL uint8_t *bytes = component_at(canvas, piece.x, piece.y + y);
            for (int x = team.lane; x < piece.width; x += team.size)
                bytes[x] = (uint8_t)shown_sample(pass, bytes[x], scratch->sum[y][x], count);
            continue;
        }
        for (int x = team.lane; x < piece.width; x += team.size) {
            const int source = load_sample(canvas, piece.x + x, piece.y + y);
            store_sample(canvas, piece.x + x, piece.y + y,
                         shown_sample(pass, source, scratch->sum[y][x], count));
        }
    }
}

BW_KERNEL void predict_piece(const PredictionPass *pass, Team team,
                             BW_LOCAL PredictionScratch *scratch,
                             BW_GLOBAL const PredictedBlock *block, Rectangle piece) {
    for (int y = 0; y < piece.height; ++y)
        for (int x = team.lane; x < piece.width; x += team.size)
            scratch->sum[y][x] = 0;
    for (int i = 0; i < block->count; ++i) {
        const Component reference = pass->references[block->source[i]];
        // As a constant, the number of taps unrolls the filters.
        if (pass->taps == kLumaTaps)
            add_prediction(team, scratch, reference, piece, block->vector[i], kLumaTaps);
        else
            add_prediction(team, scratch, reference, piece, block->vector[i], kChromaTaps);
    }
    store_piece(pass, team, scratch, piece, block->count);
}

BW_KERNEL void predict_block(const PredictionPass *pass, Team team,
                             BW_LOCAL PredictionScratch *scratch, int index, int row) {
    (void)row;
    BW_GLOBAL const PredictedBlock *block = &pass->blocks[index];
    const int step_x = 1 << pass->canvas.log2_step_x;
    const int step_y = 1 << pass->canvas.log2_step_y;
    const int right = divide_up(block->x + block->width, step_x);
    const int bottom = divide_up(block->y + block->height, step_y);
    for (int y = block->y / step_y; y < bottom; y += kPieceHeight) {
        for (int x = block->x / step_x; x < right; x += kPieceWidth) {
            const Rectangle piece = {x, y, min_int(right - x, kPieceWidth),
                                     min_int(bottom - y, kPieceHeight)};
            predict_piece(pass, team, scratch, block, piece);
        }
    }
}

BW_PASS(PredictionPass, predict_block, 32, PredictionScratch)

BW_NAMESPACE_END
