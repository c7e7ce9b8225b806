// Scanning: a full search for each node's best whole-sample vector within a radius. It starts the
// flow, and finds what coarser levels lost. An item is a part of a node's scan.
#pragma once

#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct ScanPass {
    Grid grid;
    LevelPair pair;
    // A finer-grained flow of the same level, or one with no vectors. A node that it explains
    // takes its vector and is not scanned.
    Flow known;
    Flow target;
    int radius;        // In samples.
    int distance_cost; // For each sample of distance: in repeating texture the nearest match wins.
    bool is_sparse;    // Whether it tries only every other place, like one colour of a chessboard.
    // A node's scan may be shared out among several items, which stand side by side in the grid.
    int parts;
    BW_GLOBAL uint64_t *keys; // Out if there are several, one an item, in place of `target`.
} ScanPass;

BW_CONSTANT(kExplainedShare, 8);   // In 16ths of a window's texture...
BW_CONSTANT(kExplainedFloor, 300); // ...and this much for noise.

// Keys sort by cost, then by y, then by x.
BW_KERNEL uint64_t scan_key(uint32_t cost, int x, int y) {
    return (uint64_t)cost << 32 | (uint32_t)(y + 0x8000) << 16 | (uint32_t)(x + 0x8000);
}

BW_KERNEL Vector vector_of_key(uint64_t key, int reach) {
    return within_reach((int)(key & 0xffff) - 0x8000, (int)(key >> 16 & 0xffff) - 0x8000, reach);
}

// The key of the cheapest place in the picture. Slopes are smooth enough for a sparse scan to come
// near it.
BW_KERNEL uint64_t scan_window(const ScanPass *pass, Team team, Corner window, int part) {
    const LevelPair *pair = &pass->pair;
    const Plane luma = pair->reference.luma;
    const int radius = pass->radius;
    const int sparse = pass->is_sparse;
    const int overhang = kWindowSize / 2 - 1;
    const int left = clamp_int(-overhang - window.x, -radius, 0);
    const int top = clamp_int(-overhang - window.y, -radius, 0);
    const int right = clamp_int(luma.width - kWindowSize + overhang - window.x, 0, radius);
    const int bottom = clamp_int(luma.height - kWindowSize + overhang - window.y, 0, radius);
    BW_GLOBAL const uint8_t *current = slopes_at(pair->current, window.x, window.y);

    uint64_t best = UINT64_MAX;
    const int across = min_int(team.size, 8); // Lanes in a row; a GPU's team covers four rows.
    const int down = team.size / across;
    for (int y = top + part * down + team.lane / across; y <= bottom; y += pass->parts * down) {
        const int first = left + ((left + y) & sparse);
        for (int x = first + (team.lane % across << sparse); x <= right; x += across << sparse) {
            const uint32_t cost =
                window_distance(lone_lane(), current,
                                slopes_at(pair->reference, window.x + x, window.y + y),
                                slope_stride(pair->current), 0, 0) +
                (uint32_t)(pass->distance_cost * (abs_int(x) + abs_int(y)));
            best = min_u64(best, scan_key(cost, x * kFlowUnit, y * kFlowUnit));
        }
    }
    return team_min(team, best);
}

// One of the four known vectors within a node.
BW_KERNEL Vector known_vector(const ScanPass *pass, int column, int row, int which) {
    return pass->known
        .vectors[node_index(pass->known, 2 * column + which % 2, 2 * row + which / 2)];
}

// Whether one of them matches the node's window; if so, the first that does.
BW_KERNEL bool is_explained(const ScanPass *pass, Team team, int column, int row, Vector *vector) {
    const Corner window = window_of_node(pass->target, column, row);
    const int texture = texture_of(team, pass->pair.current, window);
    const Team part = part_of(team, kWindowSize);
    uint64_t mismatches = 0; // 16 bits each.
    for (int i = team.lane / part.size; i < 4; i += team.size / part.size)
        mismatches +=
            (uint64_t)mismatch_share(part, &pass->pair, window, known_vector(pass, column, row, i))
            << 16 * i;
    mismatches = team_sum(team, mismatches);
    for (int i = 0; i < 4; ++i) {
        if ((uint16_t)(mismatches >> 16 * i) < texture * kExplainedShare / 16 + kExplainedFloor) {
            *vector = known_vector(pass, column, row, i);
            return true;
        }
    }
    return false;
}

BW_KERNEL void scan(const ScanPass *pass, Team team, BW_LOCAL NoScratch *scratch, int item,
                    int row) {
    (void)scratch;
    const int column = item / pass->parts;
    Vector known;
    const uint64_t key = pass->known.vectors && is_explained(pass, team, column, row, &known)
                             ? scan_key(0, known.x, known.y)
                             : scan_window(pass, team, window_of_node(pass->target, column, row),
                                           item % pass->parts);
    if (team.lane != 0)
        return;
    if (pass->parts > 1)
        pass->keys[row * pass->grid.columns + item] = key;
    else
        pass->target.vectors[row * pass->target.columns + column] =
            vector_of_key(key, pass->pair.reach);
}

BW_LOCKSTEP_PASS(ScanPass, scan, 32, NoScratch)

BW_NAMESPACE_END
