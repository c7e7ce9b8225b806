// Writes one component of the result, in squares whose corners lie in the middle of cells. A square
// blends the paths of its four cells, each fading out towards the others, so that no step shows.
// An item is a run of squares in one row.
#pragma once

#include "base/component.h"
#include "temporal/interpolate/choose.h"
#include "temporal/square.h"

BW_NAMESPACE_BEGIN(bw::temporal)

typedef struct RenderPass {
    Grid grid;
    BW_GLOBAL const Span *span;
    Flow shape;                             // Of the cells.
    BW_GLOBAL const Path *paths;            // If it is null, nothing moves.
    Plane source;                           // The current frame's, which is like...
    BW_GLOBAL uint8_t *origins[kPairs + 1]; // ...those of the frames from it on.
    BW_GLOBAL const Taps *taps;
    Component target;
} RenderPass;

BW_CONSTANT(kCorners, 4);
BW_CONSTANT(kCornerPaths, kCorners *kKeptPaths);
BW_CONSTANT(kAlikePaths, 24); // Paths whose ends are this close in all are fetched once.

// Paths that are alike, as their mean and their weight at each corner.
typedef struct Bundle {
    Corner ends[2];
    int mix;
    int weights[kCorners];
} Bundle;

// Bundles the first path that is still `pending` with those like it, and takes their bits out.
BW_KERNEL Bundle next_bundle(const Path *paths, uint32_t *pending) {
    Bundle bundle = {{{0, 0}, {0, 0}}, 0, {0, 0, 0, 0}};
    Path leader = paths[0];
    int total = 0;
    BW_UNROLL
    for (int i = 0; i < kCornerPaths; ++i) {
        const Path path = paths[i];
        if (!(*pending >> i & 1))
            continue;
        if (total == 0)
            leader = path;
        if (path.mix != leader.mix || vector_distance(path.ends[0], leader.ends[0]) +
                                              vector_distance(path.ends[1], leader.ends[1]) >
                                          kAlikePaths)
            continue;
        *pending &= ~(1U << i);
        total += path.weight;
        bundle.weights[i / kKeptPaths] += path.weight;
        BW_UNROLL
        for (int end = 0; end < 2; ++end) {
            bundle.ends[end].x += path.weight * path.ends[end].x;
            bundle.ends[end].y += path.weight * path.ends[end].y;
        }
    }
    bundle.mix = leader.mix;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        bundle.ends[end].x = quotient_rounded(bundle.ends[end].x, total);
        bundle.ends[end].y = quotient_rounded(bundle.ends[end].y, total);
    }
    return bundle;
}

BW_KERNEL void fetch_bundle(const RenderPass *pass, int first, const Bundle *bundle, int x, int y,
                            Square *mixed) {
    BW_UNROLL
    for (int i = 0; i < kSquare * kSquare; ++i)
        mixed->at[i / kSquare][i % kSquare] = kWholeTime / 2;
    BW_KEEP_LOOP
    for (int end = 0; end < 2; ++end) {
        const int share = end ? bundle->mix : kWholeTime - bundle->mix;
        if (share == 0)
            continue;
        const Corner offset = end ? bundle->ends[1] : bundle->ends[0];
        Plane source = pass->source;
        source.origin = pass->origins[first + end];
        Square square;
        fetch_square(source, pass->taps,
                     x * kPhases + in_phases(offset.x, pass->target.log2_step_x),
                     y * kPhases + in_phases(offset.y, pass->target.log2_step_y), &square);
        BW_UNROLL
        for (int i = 0; i < kSquare * kSquare; ++i)
            mixed->at[i / kSquare][i % kSquare] += share * square.at[i / kSquare][i % kSquare];
    }
}

// Returns a bit for each path that has weight.
BW_KERNEL uint32_t load_paths(const RenderPass *pass, int x, int y, Path *paths) {
    const bool moves = pass->paths && is_between(pass->span);
    uint32_t pending = 0;
    BW_UNROLL
    for (int i = 0; i < kCornerPaths; ++i) {
        const int corner = i / kKeptPaths;
        const int column =
            (x + corner % 2 * kSquare) * (1 << pass->target.log2_step_x) >> pass->shape.log2_step;
        const int row =
            (y + corner / 2 * kSquare) * (1 << pass->target.log2_step_y) >> pass->shape.log2_step;
        const Path still = {
            {{0, 0}, {0, 0}}, (int16_t)(i % kKeptPaths ? 0 : kAllPaths), (int16_t)pass->span->time};
        paths[i] =
            moves ? pass->paths[kKeptPaths * node_index(pass->shape, column, row) + i % kKeptPaths]
                  : still;
        pending |= (uint32_t)(paths[i].weight > 0) << i;
    }
    return pending;
}

BW_KERNEL void render_square(const RenderPass *pass, int x, int y) {
    Path paths[kCornerPaths];
    Square sums = {{{0}}}, totals = {{{0}}};
    for (uint32_t pending = load_paths(pass, x, y, paths); pending;) {
        const Bundle bundle = next_bundle(paths, &pending);
        Square mixed;
        fetch_bundle(pass, pass->span->first, &bundle, x, y, &mixed);
        BW_UNROLL
        for (int row = 0; row < kSquare; ++row) {
            const int left = (7 - 2 * row) * bundle.weights[0] + (1 + 2 * row) * bundle.weights[2];
            const int right = (7 - 2 * row) * bundle.weights[1] + (1 + 2 * row) * bundle.weights[3];
            BW_KEEP_LOOP
            for (int i = 0; i < kSquare; ++i) {
                const int weight = (7 - 2 * i) * left + (1 + 2 * i) * right;
                sums.at[row][i] += weight * clamp_int(mixed.at[row][i] >> kTimeBits, 0, kMaxSample);
                totals.at[row][i] += weight;
            }
        }
    }
    BW_UNROLL
    for (int i = 0; i < kSquare * kSquare; ++i) {
        const int column = x + i % kSquare;
        const int row = y + i / kSquare;
        if (column >= 0 && row >= 0 && column < pass->target.width && row < pass->target.height)
            store_wide(pass->target, column, row,
                       sums.at[i / kSquare][i % kSquare] / totals.at[i / kSquare][i % kSquare]);
    }
}

BW_KERNEL void render_run(const RenderPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                          int row) {
    (void)scratch;
    const int end =
        min_int((run + 1) * kSquareRun, divide_up(pass->target.width + kSquare / 2, kSquare));
    for (int square = run * kSquareRun + team.lane; square < end; square += team.size)
        render_square(pass, square * kSquare - kSquare / 2, row * kSquare - kSquare / 2);
}

BW_PASS(RenderPass, render_run, 32, NoScratch)

BW_NAMESPACE_END
