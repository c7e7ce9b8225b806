// Propagation: each node compares its own vector with candidates from around it. It takes the one
// that best matches its window and agrees with its neighbours. An item is a run of nodes in a
// row. Most nodes have no candidate but their own vector, and a lane finds that out for each. The
// team then takes the others in turn.
#pragma once

#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kCandidates, 16);
BW_CONSTANT(kLongestRun, 16);
BW_CONSTANT(kLongestJump, 4);

typedef struct PropagatePass {
    Grid grid;
    LevelPair pair;
    Flow source, target;
    int smoothness; // The weight of agreeing with the neighbours.
    int tolerance;  // A candidate this near to the node's own vector is left to the solver.
    int jump;       // How many nodes away the far candidates are.
    int run;        // The nodes of an item.
    // These may be null, or have no vectors or samples.
    BW_GLOBAL const DominantMotion *dominant;
    Level overview;               // With `dominant`: the current picture at...
    int overview_level;           // ...kOverviewLevel, or its top if that is finer.
    Flow proposals;               // A scan's.
    BW_GLOBAL const Match *seeds; // The table of a fixed grid of tiles, for a flow of tiles.
    Plane guide;                  // Luma with a sample a node: unlike nodes need not agree.
    bool tries_defaults;          // Whether rest and the dominant motion are candidates.
} PropagatePass;

// The rows that a run's candidates and neighbours lie in.
enum { kFarAbove, kAbove, kOwnRow, kBelow, kFarBelow, kNearRows };

typedef struct PropagateScratch {
    Vector near[kNearRows][kLongestRun + 2 * kLongestJump]; // The run starts at kLongestJump.
    Vector own[kLongestRun];
    int32_t farthest[kLongestRun]; // The distance of a node's most unlike candidate.
    // Of the node in hand.
    Vector neighbours[kNeighbours];
    uint16_t weights[kNeighbours];
    Vector candidates[kCandidates];
    int priors[kCandidates];
} PropagateScratch;

// Disagreement costs in full up to the first distance and an eighth up to the second, so that an
// object's edge is affordable but a wild vector is dearer than a near one. With the neighbours'
// weights, 192 in all, the sum stays within 16 bits.
BW_CONSTANT(kEdgeDistance, 96);
BW_CONSTANT(kWildDistance, 1500);

BW_CONSTANT(kBlendDistance, 100);   // Coarser nodes this close lie on one surface.
BW_CONSTANT(kRepeatDistance, 8);    // A candidate this close to the last one tried adds nothing.
BW_CONSTANT(kNoCandidate, 1 << 30); // A prior that cannot win.

BW_CONSTANT(kGuideSlope, 12); // A neighbour loses this many 256ths of its weight a step of luma...
BW_CONSTANT(kLeastWeight, 2); // ...down to this many 16ths.

// Leaving the dominant motion costs this much for each flow unit, up to a distance. Standing
// still counts as being only kRestDistance away from it, unless it is in doubt.
BW_CONSTANT(kDominantPull, 8);
BW_CONSTANT(kDominantDistance, 64);
BW_CONSTANT(kRestDistance, 16);

// A window's score, in 16ths of its texture. All but the first get kMismatchFloor more, for noise.
BW_CONSTANT(kPerfectShare, 3);  // The least, which rules many candidates out unseen.
BW_CONSTANT(kHiddenShare, 16);  // The most, since it may be hidden in the reference.
BW_CONSTANT(kOutsideShare, 12); // Outside the picture...
BW_CONSTANT(kExitShare, 9);     // ...and there by the dominant motion.
BW_CONSTANT(kMismatchFloor, 200);

// An encoder repeats flat blocks in place, so their artefacts match perfectly at rest. Under a
// moving camera rest is therefore in doubt wherever the overview is plain. A logo shows in the
// overview, and a black bar is blank: it has no artefacts.
BW_CONSTANT(kPlainTexture, 3500);
BW_CONSTANT(kLeastArtefact, 50);
BW_CONSTANT(kDoubtedMismatch, 2000); // The least that rest then scores.

BW_KERNEL void load_near_rows(const PropagatePass *pass, Team team,
                              BW_LOCAL PropagateScratch *scratch, int left, int row) {
    const Flow source = pass->source;
    const int shift = node_scale(source) - node_scale(pass->target);
    const int first = left - kLongestJump;
    const int count = kLongestRun + 2 * kLongestJump;
    // A lone lane copies a row that needs no clamps in a few vectors.
    const bool is_plain = team.size == 1 && source.level == pass->target.level && first >= 0 &&
                          first + count <= pass->target.columns;
    BW_UNROLL
    for (int line = 0; line < kNearRows; ++line) {
        const int side = line - kOwnRow;
        const int y = row + (side % 2 == 0 ? side / 2 * pass->jump : side);
        BW_GLOBAL const Vector *from =
            source.vectors + node_index(source, first >> shift, y >> shift);
        if (is_plain && shift == 0) {
            for (int i = 0; i < count; ++i)
                scratch->near[line][i] = from[i];
        } else if (is_plain && shift == 1 && first % 2 == 0) {
            for (int i = 0; i < count / 2; ++i)
                scratch->near[line][2 * i] = scratch->near[line][2 * i + 1] = from[i];
        } else {
            for (int i = kLongestJump - pass->jump + team.lane;
                 i < kLongestJump + pass->run + pass->jump; i += team.size)
                scratch->near[line][i] = inherited_vector(source, pass->target, first + i, y);
        }
    }
}

// Beside the run's node number `node`. `dy` is -1, 0 or 1.
BW_KERNEL Vector staged_vector(BW_LOCAL const PropagateScratch *scratch, int node, int dx, int dy) {
    return scratch->near[kOwnRow + dy][kLongestJump + node + dx];
}

// One of the four proposals nearest to the node.
BW_KERNEL Vector proposal(const PropagatePass *pass, int column, int row, int which) {
    const int offset = 1 << (node_scale(pass->proposals) - node_scale(pass->target)) >> 1;
    return inherited_vector(pass->proposals, pass->target, column + (which % 2 ? offset : -offset),
                            row + (which / 2 ? offset : -offset));
}

BW_KERNEL Vector seed(const PropagatePass *pass, int column, int row) {
    const int tiles = kCtuSize / kTileSize;
    const int ctu = row / tiles * divide_up(pass->target.columns, tiles) + column / tiles;
    const Vector vector =
        pass->seeds[ctu * kTilesPerCtu + row % tiles * tiles + column % tiles].vector;
    return make_vector(vector.x * (kFlowUnit / 4), vector.y * (kFlowUnit / 4));
}

// A node that inherits its vector leans a quarter of the way towards the coarser nodes beside it.
BW_KERNEL Vector own_vector(const PropagatePass *pass, BW_LOCAL const PropagateScratch *scratch,
                            int node, int column, int row) {
    const Vector own = staged_vector(scratch, node, 0, 0);
    const Vector left = staged_vector(scratch, node, -1, 0);
    const Vector right = staged_vector(scratch, node, 1, 0);
    const Vector beside = make_vector(column & 1 ? right.x : left.x, column & 1 ? right.y : left.y);
    const Vector stacked = staged_vector(scratch, node, 0, 2 * (row & 1) - 1);
    const int limit = kBlendDistance << (pass->source.level - pass->target.level);
    const bool is_like_beside = vector_distance(beside, own) < limit;
    const bool is_like_stacked = vector_distance(stacked, own) < limit;
    return make_vector(shift_rounded(2 * own.x + (is_like_beside ? beside.x : own.x) +
                                         (is_like_stacked ? stacked.x : own.x),
                                     2),
                       shift_rounded(2 * own.y + (is_like_beside ? beside.y : own.y) +
                                         (is_like_stacked ? stacked.y : own.y),
                                     2));
}

// The side neighbours, and four far nodes on the diagonals.
BW_KERNEL Vector nearby_candidate(const PropagatePass *pass,
                                  BW_LOCAL const PropagateScratch *scratch, int node, int which) {
    return scratch->near[kOwnRow + (which < 4 ? 1 : 2) * neighbour_dy(which)]
                        [kLongestJump + node + (which < 4 ? 1 : pass->jump) * neighbour_dx(which)];
}

BW_KERNEL Vector dominant_at(const PropagatePass *pass, int column, int row) {
    return pass->dominant
               ? dominant_vector(*pass->dominant, pass->target, column, row, pass->pair.reach)
               : make_vector(0, 0);
}

// The last is the node's own vector, as is any that the pass does not have.
BW_KERNEL Vector extra_candidate(const PropagatePass *pass, int column, int row, int which,
                                 Vector own, Vector dominant) {
    if (which < 4)
        return pass->proposals.vectors ? proposal(pass, column, row, which) : own;
    if (which == 4)
        return pass->seeds ? seed(pass, column, row) : own;
    if (which == 7 || !pass->tries_defaults)
        return own;
    return which == 5 ? dominant : make_vector(0, 0);
}

BW_KERNEL bool has_extra_candidates(const PropagatePass *pass) {
    return pass->proposals.vectors || pass->seeds || pass->tries_defaults;
}

// Fills in `own` and `farthest`. Inside an object no candidate differs from a node's own vector.
BW_KERNEL void survey_run(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                          int left, int row, int count) {
    if (node_scale(pass->source) == node_scale(pass->target)) {
        for (int node = team.lane; node < count; node += team.size)
            scratch->own[node] = staged_vector(scratch, node, 0, 0);
    } else {
        for (int node = team.lane; node < count; node += team.size)
            scratch->own[node] = own_vector(pass, scratch, node, left + node, row);
    }
    for (int node = team.lane; node < count; node += team.size) {
        int farthest = 0;
        BW_UNROLL
        for (int i = 0; i < kNeighbours; ++i)
            farthest = max_int(farthest, vector_distance(nearby_candidate(pass, scratch, node, i),
                                                         scratch->own[node]));
        scratch->farthest[node] = farthest;
    }
    for (int node = team.lane; node < count && has_extra_candidates(pass); node += team.size) {
        const Vector own = scratch->own[node];
        const Vector dominant = dominant_at(pass, left + node, row);
        for (int i = 0; i < kNeighbours - 1 && scratch->farthest[node] <= pass->tolerance; ++i)
            scratch->farthest[node] =
                vector_distance(extra_candidate(pass, left + node, row, i, own, dominant), own);
    }
}

BW_KERNEL void gather(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                      int node, int column, int row, Vector dominant) {
    const Vector own = scratch->own[node];
    BW_UNROLL
    for (int i = team.lane; i < kNeighbours; i += team.size) {
        scratch->candidates[i] = nearby_candidate(pass, scratch, node, i);
        scratch->candidates[kNeighbours + i] =
            has_extra_candidates(pass) ? extra_candidate(pass, column, row, i, own, dominant) : own;

        const int x = column + neighbour_dx(i);
        const int y = row + neighbour_dy(i);
        const int step = pass->guide.origin
                             ? abs_int(row8(pass->guide, y)[x] - row8(pass->guide, row)[column])
                             : 0;
        const int weight = max_int(16 - (step * kGuideSlope >> 4), kLeastWeight);
        scratch->neighbours[i] = staged_vector(scratch, node, neighbour_dx(i), neighbour_dy(i));
        scratch->weights[i] = (uint16_t)(i < 4 ? 2 * weight : weight);
    }
}

BW_KERNEL bool is_rest_in_doubt(const PropagatePass *pass, Team team, Corner window, int texture) {
    if (!pass->dominant || !pass->dominant->is_camera || texture < kLeastArtefact)
        return false;
    const int shift = pass->overview_level - pass->target.level;
    const int radius = kWindowSize / 2;
    // Its x is rounded to even, which aligns the slopes.
    const Corner around = {(((window.x + radius) >> shift) - radius + 1) & ~1,
                           ((window.y + radius) >> shift) - radius};
    return texture_of(team, pass->overview, around) < kPlainTexture;
}

// These two keep to 16 bits, so that all candidates fit in one vector register.
BW_KERNEL uint16_t at_most(uint16_t value, uint16_t limit) {
    return value < limit ? value : limit;
}

BW_KERNEL uint16_t gap(int16_t a, int16_t b) {
    return at_most((uint16_t)((a > b ? a : b) - (a < b ? a : b)), kWildDistance);
}

// What each candidate costs before its window is looked at.
BW_KERNEL void weigh_candidates(const PropagatePass *pass, Team team,
                                BW_LOCAL PropagateScratch *scratch, Vector own, Vector dominant,
                                bool doubts_rest) {
    const int pull = pass->dominant ? kDominantPull : 0;
    const int rest_distance = doubts_rest ? kDominantDistance : kRestDistance;
    BW_KEEP_LOOP
    for (int i = team.lane; i < kCandidates; i += team.size) {
        const int16_t x = scratch->candidates[i].x;
        const int16_t y = scratch->candidates[i].y;
        uint16_t disagreement = 0;
        BW_UNROLL
        for (int n = 0; n < kNeighbours; ++n) {
            const uint16_t distance =
                (uint16_t)(gap(x, scratch->neighbours[n].x) + gap(y, scratch->neighbours[n].y));
            const uint16_t penalty = (uint16_t)(at_most(distance, kEdgeDistance) +
                                                (at_most(distance, kWildDistance) >> 3));
            disagreement = (uint16_t)(disagreement + scratch->weights[n] * penalty);
        }
        const int stray = min_int(abs_int(x - dominant.x) + abs_int(y - dominant.y),
                                  abs_int(x) + abs_int(y) + rest_distance);
        const int prior =
            (disagreement * pass->smoothness >> 10) + pull * min_int(stray, kDominantDistance);
        const bool differs = gap(x, own.x) + gap(y, own.y) > pass->tolerance;
        scratch->priors[i] = differs || i == kCandidates - 1 ? prior : kNoCandidate;
    }
}

BW_KERNEL int window_cost(const PropagatePass *pass, Team team, Corner window, int texture,
                          Vector vector, Vector dominant, bool doubts_rest) {
    if (leaves_picture(pass->pair.reference.luma, window, vector)) {
        const bool is_expected =
            pass->dominant && vector_distance(vector, dominant) < kDominantDistance;
        return texture * (is_expected ? kExitShare : kOutsideShare) / 16 + kMismatchFloor;
    }
    int mismatch = mismatch_of(team, &pass->pair, window, vector);
    if (doubts_rest && is_at_rest(vector) && !is_at_rest(dominant))
        mismatch = max_int(mismatch, kDoubtedMismatch);
    return clamp_int(mismatch, texture * kPerfectShare / 16,
                     texture * kHiddenShare / 16 + kMismatchFloor);
}

// The last candidate is the node's own vector, which wins ties; after it the earliest does.
BW_KERNEL Vector best_candidate(const PropagatePass *pass, Team team,
                                BW_LOCAL const PropagateScratch *scratch, Corner window,
                                int texture, Vector own, Vector dominant, bool doubts_rest) {
    Vector best = own;
    Vector tried = own;
    int least = scratch->priors[kCandidates - 1] +
                window_cost(pass, team, window, texture, own, dominant, doubts_rest);
    const int perfect = texture * kPerfectShare / 16;
    uint32_t hopeful = 0; // The earliest candidate has the highest bit.
    BW_UNROLL
    for (int i = 0; i < kCandidates - 1; ++i)
        hopeful |= (uint32_t)(scratch->priors[i] + perfect < least) << (kCandidates - 1 - i);
    while (hopeful != 0) {
        const int i = kCandidates - 1 - floor_log2(hopeful);
        hopeful ^= 1U << (kCandidates - 1 - i);
        if (scratch->priors[i] + perfect >= least)
            continue;
        const Vector candidate = scratch->candidates[i];
        if (vector_distance(candidate, tried) <= kRepeatDistance)
            continue;
        tried = candidate;
        const int cost = scratch->priors[i] +
                         window_cost(pass, team, window, texture, candidate, dominant, doubts_rest);
        if (cost < least) {
            least = cost;
            best = candidate;
        }
    }
    return best;
}

BW_KERNEL Vector settle_node(const PropagatePass *pass, Team team,
                             BW_LOCAL PropagateScratch *scratch, int node, int column, int row) {
    const Vector own = scratch->own[node];
    const Vector dominant = dominant_at(pass, column, row);
    const Corner window = window_of_node(pass->target, column, row);
    const int texture = texture_of(team, pass->pair.current, window);
    const bool doubts_rest = is_rest_in_doubt(pass, team, window, texture);
    gather(pass, team, scratch, node, column, row, dominant);
    team_sync(team);
    weigh_candidates(pass, team, scratch, own, dominant, doubts_rest);
    team_sync(team);
    const Vector best =
        best_candidate(pass, team, scratch, window, texture, own, dominant, doubts_rest);
    team_sync(team);
    return best;
}

BW_KERNEL void propagate(const PropagatePass *pass, Team team, BW_LOCAL PropagateScratch *scratch,
                         int run, int row) {
    const int left = run * pass->run;
    const int count = min_int(pass->run, pass->target.columns - left);
    BW_GLOBAL Vector *target = pass->target.vectors + row * pass->target.columns + left;
    load_near_rows(pass, team, scratch, left, row);
    team_sync(team);
    survey_run(pass, team, scratch, left, row, count);
    uint32_t open = 0;
    for (int node = team.lane; node < count; node += team.size) {
        open |= (uint32_t)(scratch->farthest[node] > pass->tolerance) << node;
        target[node] = scratch->own[node];
    }
    open = (uint32_t)team_sum(team, open);
    team_sync(team);
    while (open != 0) {
        const int node = floor_log2(open & (0 - open));
        open &= open - 1;
        const Vector best = settle_node(pass, team, scratch, node, left + node, row);
        if (team.lane == node % team.size)
            target[node] = best;
    }
}

BW_LOCKSTEP_PASS(PropagatePass, propagate, 8, PropagateScratch)

BW_NAMESPACE_END
