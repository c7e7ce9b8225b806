// The candidates of propagation, and what each costs before its window is looked at. A team works
// on a run of nodes in a row, a lane for each. Every array has the node as its last index, so on a
// CPU the same loops take a whole vector of nodes at a time.
#pragma once

#include "me_core/flow/flow.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kRunNodes, 32);
BW_CONSTANT(kLongestJump, 4);
BW_CONSTANT(kStagedNodes, kRunNodes + 2 * kLongestJump);

// A node's candidates, in the order in which they win ties.
enum {
    kOwn,
    kFirstNearby, // The side neighbours, and then four far nodes on the diagonals.
    kFirstProposal = kFirstNearby + kNeighbours,
    kSeed = kFirstProposal + 4,
    kDominant,
    kRest,
    kCandidates
};

typedef struct CandidateRules {
    Flow source, target;
    int smoothness; // The weight of agreeing with the neighbours; under 1024.
    int tolerance;  // A candidate this near to the node's own vector is left to the solver.
    int jump;       // How many nodes away the far candidates are.
    // These may be null, or have no vectors or samples.
    BW_GLOBAL const DominantMotion *dominant;
    Flow proposals;               // A scan's.
    BW_GLOBAL const Match *seeds; // The table of a fixed grid of tiles, for a flow of tiles.
    Plane guide;                  // Luma with a sample a node: unlike nodes need not agree.
    bool tries_defaults;          // Whether rest and the dominant motion are candidates.
} CandidateRules;

// The rows that a run's candidates and neighbours lie in.
enum { kFarAbove, kAbove, kOwnRow, kBelow, kFarBelow, kStagedRows };

// Vectors have x and y as their first index.
typedef struct Candidates {
    int16_t staged[2][kStagedRows][kStagedNodes]; // The run starts at kLongestJump.
    int16_t vectors[2][kCandidates][kRunNodes];
    int16_t dominant[2][kRunNodes];
    uint16_t differing[kRunNodes]; // A bit for each candidate that is unlike the node's own.
    uint16_t doubts_rest[kRunNodes];
    uint16_t weights[kNeighbours][kRunNodes];
    uint16_t priors[kCandidates][kRunNodes];
} Candidates;

// Disagreement costs in full up to the first distance and an eighth up to the second, so that an
// object's edge is affordable but a wild vector is dearer than a near one. With the neighbours'
// weights, 192 in all, the sum stays within 16 bits.
BW_CONSTANT(kEdgeDistance, 96);
BW_CONSTANT(kWildDistance, 1500);

BW_CONSTANT(kBlendDistance, 100); // Coarser nodes this close lie on one surface.

BW_CONSTANT(kGuideSlope, 12); // A neighbour loses this many 256ths of its weight a step of luma...
BW_CONSTANT(kLeastWeight, 2); // ...down to this many 16ths.

// Leaving the dominant motion costs this much for each flow unit, up to a distance. Standing
// still counts as being only kRestDistance away from it, unless it is in doubt.
BW_CONSTANT(kDominantPull, 8);
BW_CONSTANT(kDominantDistance, 64);
BW_CONSTANT(kRestDistance, 16);

BW_KERNEL Narrow at_most(Narrow value, Narrow limit) {
    return value < limit ? value : limit;
}

// |a - b|. A CPU caps it at kWildDistance to stay within 16 bits, so no limit may lie beyond that.
BW_KERNEL Narrow gap(int16_t a, int16_t b) {
    return BW_IS_GPU ? (Narrow)abs_int(a - b)
                     : at_most((Narrow)((a > b ? a : b) - (a < b ? a : b)), kWildDistance);
}

BW_KERNEL Vector candidate_of(BW_LOCAL const Candidates *run, int which, int node) {
    return make_vector(run->vectors[0][which][node], run->vectors[1][which][node]);
}

BW_KERNEL void set_candidate(BW_LOCAL Candidates *run, int which, int node, Vector vector) {
    run->vectors[0][which][node] = vector.x;
    run->vectors[1][which][node] = vector.y;
}

BW_KERNEL Vector dominant_of(BW_LOCAL const Candidates *run, int node) {
    return make_vector(run->dominant[0][node], run->dominant[1][node]);
}

BW_KERNEL void stage_vector(BW_LOCAL Candidates *run, int line, int at, Vector vector, int factor) {
    run->staged[0][line][at] = (int16_t)(vector.x * factor);
    run->staged[1][line][at] = (int16_t)(vector.y * factor);
}

// Fills in `staged` with what the source says of the target's nodes.
BW_KERNEL void stage_rows(const CandidateRules *rules, Team team, BW_LOCAL Candidates *run,
                          int left, int row) {
    const Flow source = rules->source;
    const int shift = node_scale(source) - node_scale(rules->target);
    const int factor = 1 << (source.level - rules->target.level);
    const int first = left - kLongestJump;
    // A lone lane copies a row that needs no clamps in a few vectors.
    const bool is_plain =
        team.size == 1 && first >= 0 && first + kStagedNodes <= rules->target.columns;
    BW_UNROLL
    for (int line = 0; line < kStagedRows; ++line) {
        const int side = line - kOwnRow;
        const int y = row + (side % 2 == 0 ? side / 2 * rules->jump : side);
        BW_GLOBAL const Vector *from = source.vectors + node_index(source, 0, y >> shift);
        if (is_plain && shift == 0) {
            BW_KEEP_LOOP
            for (int i = 0; i < kStagedNodes; ++i)
                stage_vector(run, line, i, from[first + i], factor);
        } else if (is_plain && shift == 1) {
            BW_KEEP_LOOP
            for (int i = 0; i < kStagedNodes / 2; ++i) {
                stage_vector(run, line, 2 * i, from[first / 2 + i], factor);
                stage_vector(run, line, 2 * i + 1, from[first / 2 + i], factor);
            }
        } else {
            for (int i = team.lane; i < kStagedNodes; i += team.size)
                stage_vector(run, line, i,
                             from[clamp_int((first + i) >> shift, 0, source.columns - 1)], factor);
        }
    }
}

// Beside a node. `dy` counts staged rows.
BW_KERNEL Vector staged_vector(BW_LOCAL const Candidates *run, int node, int dx, int dy) {
    return make_vector(run->staged[0][kOwnRow + dy][kLongestJump + node + dx],
                       run->staged[1][kOwnRow + dy][kLongestJump + node + dx]);
}

BW_KERNEL Narrow distance_between(Vector a, Vector b) {
    return (Narrow)(gap(a.x, b.x) + gap(a.y, b.y));
}

// A node that inherits its vector leans a quarter of the way towards the coarser nodes beside it.
// A run starts at an even column.
BW_KERNEL Vector leaning_vector(BW_LOCAL const Candidates *run, int node, int dy, Narrow limit) {
    const Vector own = staged_vector(run, node, 0, 0);
    const Vector left = staged_vector(run, node, -1, 0);
    const Vector right = staged_vector(run, node, 1, 0);
    const Vector beside = make_vector(node & 1 ? right.x : left.x, node & 1 ? right.y : left.y);
    const Vector stacked = staged_vector(run, node, 0, dy);
    const bool is_like_beside = distance_between(beside, own) < limit;
    const bool is_like_stacked = distance_between(stacked, own) < limit;
    const int16_t x = (int16_t)((is_like_beside ? beside.x - own.x : 0) +
                                (is_like_stacked ? stacked.x - own.x : 0) + 2);
    const int16_t y = (int16_t)((is_like_beside ? beside.y - own.y : 0) +
                                (is_like_stacked ? stacked.y - own.y : 0) + 2);
    return make_vector(own.x + (x >> 2), own.y + (y >> 2));
}

// Fills in the candidates up to kFirstProposal, and `differing`.
BW_KERNEL void gather_nearby(const CandidateRules *rules, Team team, BW_LOCAL Candidates *run,
                             int row) {
    const int jump = rules->jump;
    const Narrow tolerance = (Narrow)rules->tolerance;
    const bool inherits = node_scale(rules->source) != node_scale(rules->target);
    const Narrow limit = (Narrow)(kBlendDistance << (rules->source.level - rules->target.level));
    if (inherits) {
        for (int node = team.lane; node < kRunNodes; node += team.size)
            set_candidate(run, kOwn, node, leaning_vector(run, node, 2 * (row & 1) - 1, limit));
    } else {
        for (int node = team.lane; node < kRunNodes; node += team.size)
            set_candidate(run, kOwn, node, staged_vector(run, node, 0, 0));
    }
    for (int node = team.lane; node < kRunNodes; node += team.size) {
        const Vector own = candidate_of(run, kOwn, node);
        Narrow differing = 0;
        BW_UNROLL
        for (int i = 0; i < kNeighbours; ++i) {
            const Vector nearby = staged_vector(run, node, (i < 4 ? 1 : jump) * neighbour_dx(i),
                                                (i < 4 ? 1 : 2) * neighbour_dy(i));
            set_candidate(run, kFirstNearby + i, node, nearby);
            differing |= distance_between(nearby, own) > tolerance ? 1 << (kFirstNearby + i) : 0;
        }
        run->differing[node] = (uint16_t)differing;
    }
}

BW_KERNEL void find_dominant(const CandidateRules *rules, BW_LOCAL Candidates *run, int node,
                             int column, int row, int reach) {
    const Vector vector = rules->dominant
                              ? dominant_vector(*rules->dominant, rules->target, column, row, reach)
                              : make_vector(0, 0);
    run->dominant[0][node] = vector.x;
    run->dominant[1][node] = vector.y;
}

// One of the four proposals nearest to the node.
BW_KERNEL Vector proposal(const CandidateRules *rules, int column, int row, int which) {
    const int offset = 1 << (node_scale(rules->proposals) - node_scale(rules->target)) >> 1;
    return inherited_vector(rules->proposals, rules->target,
                            column + (which % 2 ? offset : -offset),
                            row + (which / 2 ? offset : -offset));
}

BW_KERNEL Vector seed(const CandidateRules *rules, int column, int row) {
    const int tiles = kCtuSize / kTileSize;
    const int ctu = row / tiles * divide_up(rules->target.columns, tiles) + column / tiles;
    const Vector vector =
        rules->seeds[ctu * kTilesPerCtu + row % tiles * tiles + column % tiles].vector;
    return make_vector(vector.x * (kFlowUnit / 4), vector.y * (kFlowUnit / 4));
}

BW_KERNEL bool has_extra_candidates(const CandidateRules *rules) {
    return rules->proposals.vectors || rules->seeds || rules->tries_defaults;
}

BW_KERNEL int count_candidates(const CandidateRules *rules) {
    return has_extra_candidates(rules) ? kCandidates : kFirstProposal;
}

// Adds a node's candidates from kFirstProposal on. Its own vector stands in for any that it lacks.
BW_KERNEL void gather_extras(const CandidateRules *rules, BW_LOCAL Candidates *run, int node,
                             int column, int row) {
    const Vector own = candidate_of(run, kOwn, node);
    BW_UNROLL
    for (int i = kFirstProposal; i < kCandidates; ++i) {
        Vector extra = own;
        if (i < kSeed && rules->proposals.vectors)
            extra = proposal(rules, column, row, i - kFirstProposal);
        if (i == kSeed && rules->seeds)
            extra = seed(rules, column, row);
        if (i > kSeed && rules->tries_defaults)
            extra = i == kDominant ? dominant_of(run, node) : make_vector(0, 0);
        set_candidate(run, i, node, extra);
        run->differing[node] |= (uint16_t)((vector_distance(extra, own) > rules->tolerance) << i);
    }
}

BW_KERNEL uint16_t neighbour_weight(int neighbour, Narrow luma_step) {
    const Narrow loss = at_most((Narrow)(luma_step * kGuideSlope) >> 4, 16 - kLeastWeight);
    return (uint16_t)((neighbour < 4 ? 2 : 1) * (16 - loss));
}

BW_KERNEL void weigh_neighbours(Plane guide, Team team, BW_LOCAL Candidates *run, int left,
                                int row) {
    BW_UNROLL
    for (int i = 0; i < kNeighbours; ++i) {
        if (!guide.origin) {
            for (int node = team.lane; node < kRunNodes; node += team.size)
                run->weights[i][node] = neighbour_weight(i, 0);
            continue;
        }
        BW_GLOBAL const uint8_t *own = row8(guide, row) + left;
        BW_GLOBAL const uint8_t *other =
            row8(guide, row + neighbour_dy(i)) + left + neighbour_dx(i);
        for (int node = team.lane; node < kRunNodes; node += team.size)
            run->weights[i][node] = neighbour_weight(i, gap(own[node], other[node]));
    }
}

// Fills in the `priors` of the first `nodes`. Lanes beyond those share out the candidates.
BW_KERNEL void weigh_candidates(const CandidateRules *rules, Team team, BW_LOCAL Candidates *run,
                                int nodes) {
    const int across = min_int(team.size, nodes);
    const Narrow pull = rules->dominant ? kDominantPull : 0;
    const Narrow smoothness = (Narrow)(rules->smoothness << 6); // In 65536ths.
    for (int which = team.lane / across; which < count_candidates(rules);
         which += team.size / across) {
        for (int node = team.lane % across; node < nodes; node += across) {
            const Vector vector = candidate_of(run, which, node);
            Narrow disagreement = 0;
            BW_UNROLL
            for (int i = 0; i < kNeighbours; ++i) {
                const Narrow distance = distance_between(
                    vector, staged_vector(run, node, neighbour_dx(i), neighbour_dy(i)));
                const Narrow penalty = (Narrow)(at_most(distance, kEdgeDistance) +
                                                (at_most(distance, kWildDistance) >> 3));
                disagreement = (Narrow)(disagreement + run->weights[i][node] * penalty);
            }
            const Narrow from_rest =
                (Narrow)(distance_between(vector, make_vector(0, 0)) +
                         (run->doubts_rest[node] ? kDominantDistance : kRestDistance));
            const Narrow stray =
                at_most(distance_between(vector, dominant_of(run, node)), from_rest);
            run->priors[which][node] = (uint16_t)(((uint32_t)disagreement * smoothness >> 16) +
                                                  pull * at_most(stray, kDominantDistance));
        }
    }
}

BW_NAMESPACE_END
