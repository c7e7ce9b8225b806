// Each cell tries paths from around it, and keeps those whose two ends are most alike. An item is a
// cell.
#pragma once

#include "temporal/interpolate/carry.h"
#include "temporal/interpolate/cost.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kKeptPaths, 3);
BW_CONSTANT(kAllPaths, 256);

typedef struct Path {
    Vector ends[2]; // From the cell to where it is in each frame.
    int16_t weight; // Those of a cell add up to about kAllPaths.
    int16_t mix;    // The second frame's share, of kWholeTime.
} Path;

typedef struct ChoosePass {
    Grid grid;
    PairFlows flows;
    BW_GLOBAL const Span *span;
    BW_GLOBAL const Carried *carried;
    Lumas lumas;
    BW_GLOBAL const int32_t *is_misled; // If so, every path is at rest.
    BW_GLOBAL Path *paths;              // Out, kKeptPaths a cell.
} ChoosePass;

BW_CONSTANT(kTriedPaths, 16);

typedef struct ChooseScratch {
    Vector vectors[kTriedPaths], bends[kTriedPaths];
    Path paths[kTriedPaths];
    int costs[kTriedPaths], votes[kTriedPaths];
} ChooseScratch;

BW_CONSTANT(kSamePath, 12); // Closer candidates are tried once, and have the votes of all.

// A path's weight is its votes over its squared cost.
BW_CONSTANT(kLeastCost, 16 * 6);
BW_CONSTANT(kHiddenCost, 16 * 500); // The most for a path that only one frame sees.
BW_CONSTANT(kCoverMatch, 120);      // What covers such a path matches at least this well itself.
// A path that is confirmed at both ends, and moves unlike its background, counts up to so often.
BW_CONSTANT(kFrontVotes, 6);

// Candidates 0 and 1 are the cell's own, and the last is rest, for captions and for blending. Then
// come the crossings here and beside, four near cells, and four far ones.
BW_KERNEL void gather_path(const ChoosePass *pass, BW_LOCAL ChooseScratch *scratch, int column,
                           int row, int which) {
    const int neighbour = which < 3 ? 0 : which < 7 ? which - 3 : which - 7;
    const int jump = which < 3 ? 0 : which < 7 ? 1 : which < 11 ? 2 : 4;
    BW_GLOBAL const Carried *carried =
        pass->carried + node_index(pass->flows.shape,
                                   column + jump * neighbour_dx(neighbour % kNeighbours),
                                   row + jump * neighbour_dy(neighbour % kNeighbours));
    const bool is_crossing = which >= 2 && which < 7;
    const bool is_rest = which == kTriedPaths - 1 || *pass->is_misled;
    const Vector rest = make_vector(0, 0);
    scratch->vectors[which] = is_rest       ? rest
                              : is_crossing ? carried->crossing
                                            : carried->vectors[which % 2];
    scratch->bends[which] = is_rest ? rest : is_crossing ? carried->crossing_bend : carried->bend;
}

// How many candidates this one stands for, or 0 if an earlier one stands for it.
BW_KERNEL int votes_for(BW_LOCAL const ChooseScratch *scratch, int which) {
    int votes = 0;
    bool is_first = true;
    BW_KEEP_LOOP
    for (int i = 0; i < kTriedPaths; ++i) {
        const bool is_same =
            vector_distance(scratch->vectors[i], scratch->vectors[which]) <= kSamePath;
        votes += is_same;
        is_first &= !is_same | (i >= which);
    }
    return is_first ? votes : 0;
}

BW_KERNEL bool is_in_picture(Plane luma, int column, int row, Vector offset) {
    const int x = min_int(column * kCellSize + kCellSize / 2, luma.width - 1) +
                  shift_rounded(offset.x, kFlowBits);
    const int y = min_int(row * kCellSize + kCellSize / 2, luma.height - 1) +
                  shift_rounded(offset.y, kFlowBits);
    return x >= 0 && y >= 0 && x < luma.width && y < luma.height;
}

// Whether the path is seen only at this end: its surface is there, but has no match, and at the
// other end is something else, or the picture's edge has been passed.
BW_KERNEL bool is_seen_only_at(const ChoosePass *pass, Span span, int column, int row,
                               Vector vector, const Path *path, int end) {
    const PairFlows *flows = &pass->flows;
    if (!is_in_picture(pass->lumas.current, column, row, path->ends[end]))
        return false;
    if (!is_in_picture(pass->lumas.current, column, row, path->ends[1 - end]))
        return true;
    const int here = cell_at_end(flows->shape, column, row, vector, span.time, end);
    const int there = cell_at_end(flows->shape, column, row, vector, span.time, 1 - end);
    return move_alike(vector, vector_of_cell(flows, span.first, end, here)) &&
           flows->pairs[span.first][end].trust[here].sureness < kFullTrust / 2 &&
           !move_alike(vector, vector_of_cell(flows, span.first, 1 - end, there)) &&
           flows->pairs[span.first][1 - end].trust[there].sureness >= kFullTrust / 2 &&
           flows->pairs[span.first][1 - end].trust[there].match >= kCoverMatch;
}

BW_KERNEL void try_path(const ChoosePass *pass, Span span, BW_LOCAL ChooseScratch *scratch,
                        int column, int row, int which) {
    int votes = votes_for(scratch, which);
    scratch->votes[which] = votes;
    if (votes == 0)
        return;
    const Vector vector = scratch->vectors[which];
    Path path;
    path.weight = 0;
    path.mix = (int16_t)span.time;
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        const Vector straight = towards_end(vector, span.time, end);
        path.ends[end] =
            make_vector(straight.x - scratch->bends[which].x, straight.y - scratch->bends[which].y);
    }
    int cost = votes == kTriedPaths ? 0 : cost_of(&pass->lumas, span.first, column, row, path.ends);
    BW_UNROLL
    for (int end = 0; end < 2; ++end) {
        if (is_seen_only_at(pass, span, column, row, vector, &path, end)) {
            path.mix = (int16_t)(end * kWholeTime);
            cost = min_int(cost, kHiddenCost);
        }
    }
    // Where a thing passes in front of a ground that both frames see, both match.
    const Vector ambient = pass->carried[row * pass->grid.columns + column].ambient;
    if (!move_alike(vector, ambient) && is_solid(&pass->flows, span, column, row, vector))
        votes *= clamp_int(vector_distance(vector, ambient) / (2 * kFlowUnit), 1, kFrontVotes);
    scratch->paths[which] = path;
    scratch->costs[which] = cost + kLeastCost;
    scratch->votes[which] = votes;
}

// It uses up the votes.
BW_KERNEL void keep_best(BW_LOCAL ChooseScratch *scratch, BW_GLOBAL Path *out) {
    int least = INT32_MAX;
    for (int i = 0; i < kTriedPaths; ++i)
        least = scratch->votes[i] ? min_int(least, scratch->costs[i]) : least;
    for (int i = 0; i < kTriedPaths; ++i) {
        if (scratch->votes[i]) {
            const int ratio = 256 * least / scratch->costs[i];
            scratch->votes[i] *= ratio * ratio >> 4;
        }
    }
    int best[kKeptPaths], weights[kKeptPaths];
    int total = 0;
    BW_UNROLL
    for (int n = 0; n < kKeptPaths; ++n) {
        best[n] = 0;
        for (int i = 1; i < kTriedPaths; ++i)
            best[n] = scratch->votes[i] > scratch->votes[best[n]] ? i : best[n];
        weights[n] = 24 * scratch->votes[best[n]] < total ? 0 : scratch->votes[best[n]];
        scratch->votes[best[n]] = 0;
        total += weights[n];
    }
    BW_UNROLL
    for (int n = 0; n < kKeptPaths; ++n) {
        Path path = scratch->paths[best[n]];
        path.weight = (int16_t)(kAllPaths * weights[n] / total);
        out[n] = path;
    }
}

BW_KERNEL void choose_paths(const ChoosePass *pass, Team team, BW_LOCAL ChooseScratch *scratch,
                            int column, int row) {
    if (!is_between(pass->span))
        return;
    const Span span = *pass->span;
    for (int i = team.lane; i < kTriedPaths; i += team.size)
        gather_path(pass, scratch, column, row, i);
    team_sync(team);
    for (int i = team.lane; i < kTriedPaths; i += team.size)
        try_path(pass, span, scratch, column, row, i);
    team_sync(team);
    if (team.lane == 0)
        keep_best(scratch,
                  pass->paths + (ptrdiff_t)kKeptPaths * (row * pass->grid.columns + column));
}

BW_PASS(ChoosePass, choose_paths, 16, ChooseScratch)

BW_NAMESPACE_END
