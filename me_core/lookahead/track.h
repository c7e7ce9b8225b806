// Improves each block's vector: takes the best of its neighbours', and goes downhill from there.
#pragma once

#include "me_core/lookahead/halves.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kTrackMoves, 4); // The most of one length.

// The result of the pass before, for every search.
typedef struct Guide {
    BW_GLOBAL const BlockCost *blocks;
    Grid grid;      // Of one search.
    int log2_scale; // Its blocks are so much larger.
} Guide;

typedef struct TrackPass {
    Grid grid; // Blocks. The rows of each search follow those of the one before.
    RecentPlanes halves;
    BW_GLOBAL const Exposure *exposures[kMaxLookaheadReach + 1];
    int is_weighted; // Whether a search into an earlier picture may undo a fade.
    Guide guide;
    int first_step, last_step; // In quarter samples. Each is half the one before.
    BW_GLOBAL BlockCost *blocks;
} TrackPass;

// A reference's sample s stands for (s * gain + offset) / 256.
typedef struct Fade {
    int gain, offset;
} Fade;

BW_KERNEL Fade fade_between(Exposure current, Exposure reference, int depth) {
    const int gain = min_int(256 * (current.contrast + 1) / (reference.contrast + 1), 4 * 256);
    const Fade fade = {gain, (current.mean - reference.mean * gain / 256) * (1 << (depth - 8))};
    const Fade none = {256, 0};
    return abs_int(gain - 256) < 2 && abs_int(current.mean - reference.mean) < 128 ? none : fade;
}

// One block's search.
typedef struct Tracker {
    int16_t block[kTileSamples];
    Plane reference;
    int x, y;
    Fade fade;
    Vector neighbours[4];
    BlockCost best;
} Tracker;

BW_KERNEL int tracked_satd(const Tracker *tracker, Vector vector) {
    int16_t predicted[kTileSamples];
    fetch_half_block(tracker->reference, tracker->x, tracker->y, vector, predicted);
    const int plain = half_block_satd(tracker->block, predicted);
    if (tracker->fade.gain == 256 && tracker->fade.offset == 0)
        return plain;
    for (int i = 0; i < kTileSamples; ++i)
        predicted[i] = (int16_t)clamp_int(
            (predicted[i] * tracker->fade.gain + tracker->fade.offset + 128) >> 8, 0,
            (1 << tracker->reference.depth) - 1);
    return min_int(plain, half_block_satd(tracker->block, predicted));
}

// A block may leave the grid of blocks by its own side at most.
BW_KERNEL int within_grid(int component, int position, int side) {
    return clamp_int(component, -4 * (position + kTileSize),
                     4 * (round_up(side, kTileSize) - position));
}

BW_KERNEL void track_to(Tracker *tracker, int x, int y) {
    const Vector vector = make_vector(within_grid(x, tracker->x, tracker->reference.width),
                                      within_grid(y, tracker->y, tracker->reference.height));
    if (tracker->best.cost != UINT32_MAX && same_vector(vector, tracker->best.vector))
        return;
    int bits = kMaxVectorBits;
    BW_UNROLL
    for (int i = 0; i < 4; ++i)
        bits = min_int(bits, vector_bits(vector, tracker->neighbours[i]));
    const uint32_t cost =
        (uint32_t)(tracked_satd(tracker, vector) + (bits << (tracker->reference.depth - 8)));
    if (cost < tracker->best.cost) {
        tracker->best.vector = vector;
        tracker->best.cost = cost;
    }
}

BW_KERNEL Vector guide_vector(Guide guide, int search, int column, int row) {
    const int top = search * guide.grid.rows + clamp_int(row, 0, guide.grid.rows - 1);
    return guide.blocks[top * guide.grid.columns + clamp_int(column, 0, guide.grid.columns - 1)]
        .vector;
}

// Left, right, up and down.
BW_KERNEL Vector side_offset(int side) {
    const int sign = 2 * (side % 2) - 1;
    return make_vector(side < 2 ? sign : 0, side < 2 ? 0 : sign);
}

BW_KERNEL void track_block(const TrackPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                           int column, int stacked_row) {
    (void)team;
    (void)scratch;
    const int rows = divide_up(pass->halves.shape.height, kTileSize);
    const int search = stacked_row / rows;
    const int row = stacked_row % rows;
    const int current = current_of_search(search);
    const int reference = reference_of_search(search);

    Tracker tracker;
    tracker.reference = recent_plane(&pass->halves, reference);
    tracker.x = column * kTileSize;
    tracker.y = row * kTileSize;
    tracker.fade =
        fade_between(*pass->exposures[current],
                     *pass->exposures[pass->is_weighted && current == 0 ? reference : current],
                     tracker.reference.depth);
    tracker.best.cost = UINT32_MAX;
    tracker.best.vector = make_vector(0, 0);
    fetch_half_block(recent_plane(&pass->halves, current), tracker.x, tracker.y, make_vector(0, 0),
                     tracker.block);

    // Its own vector, its neighbours' and zero.
    const int guide_column = column >> pass->guide.log2_scale;
    const int guide_row = row >> pass->guide.log2_scale;
    Vector starts[6];
    starts[0] = guide_vector(pass->guide, search, guide_column, guide_row);
    starts[5] = make_vector(0, 0);
    BW_UNROLL
    for (int side = 0; side < 4; ++side)
        starts[1 + side] = tracker.neighbours[side] =
            guide_vector(pass->guide, search, guide_column + side_offset(side).x,
                         guide_row + side_offset(side).y);
    BW_KEEP_LOOP
    for (int i = 0; i < 6; ++i)
        track_to(&tracker, starts[i].x, starts[i].y);

    for (int step = pass->first_step, moves = 1; step >= pass->last_step; ++moves) {
        const Vector centre = tracker.best.vector;
        BW_KEEP_LOOP
        for (int side = 0; side < 4; ++side)
            track_to(&tracker, centre.x + step * side_offset(side).x,
                     centre.y + step * side_offset(side).y);
        if (moves == kTrackMoves || same_vector(centre, tracker.best.vector)) {
            step /= 2;
            moves = 0;
        }
    }
    pass->blocks[stacked_row * pass->grid.columns + column] = tracker.best;
}

BW_PASS(TrackPass, track_block, 1, NoScratch)

BW_NAMESPACE_END
