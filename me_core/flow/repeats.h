// Repeating texture. Where lines of text or the bars of a fence are alike, vectors that are whole
// periods apart match equally well, and propagation has no reason to prefer the true one. So a
// group of nodes looks along its row and its column for a node that can tell: one whose vector fits
// here too, while the vector from here does not fit there.
#pragma once

#include "me_core/flow/review_input.h"
#include "me_core/flow/window.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kLeastPeriod, 3 * kFlowUnit);
BW_CONSTANT(kLeastRepeatTexture, 1000);

// Mismatches, in 16ths of the window's texture.
BW_CONSTANT(kFitShare, 7);    // The most for a vector that fits...
BW_CONSTANT(kSureShare, 4);   // ...and for one that no other could beat.
BW_CONSTANT(kMisfitShare, 6); // One that does not is worse by at least this much.
BW_CONSTANT(kTieShare, 2);    // Two that fit equally well are within this much.

// How many nodes away the far nodes are: 2, 8, 18, 32, 50 and 72, in four directions.
BW_CONSTANT(kFarNodes, 24);
BW_CONSTANT(kNearNodes, 12); // The first of them.

BW_KERNEL int far_node(Flow flow, int column, int row, int which) {
    const int distance = 2 * (which / 4 + 1) * (which / 4 + 1);
    return node_index(flow, column + distance * neighbour_dx(which % 4),
                      row + distance * neighbour_dy(which % 4));
}

// Skips the zero vector: propagation has tried it, and it surrounds a page that scrolls in a
// window.
BW_KERNEL bool is_worth_trying(Vector other, Vector own) {
    return vector_distance(other, own) >= kLeastPeriod && !is_at_rest(other);
}

// Whether `other` is a repeat of the match at `own`. What would lie outside the picture is tried
// the same distance in the opposite direction.
BW_KERNEL bool fits_as_well(const LevelPair *pair, Corner window, int texture, Vector own,
                            int own_mismatch, Vector other) {
    const Vector tried = leaves_picture(pair->reference.luma, window, other)
                             ? make_vector(2 * own.x - other.x, 2 * own.y - other.y)
                             : other;
    const int mismatch = mismatch_of(lone_lane(), pair, window, tried);
    return 16 * mismatch <= min_int(16 * own_mismatch + kTieShare * texture, kFitShare * texture);
}

// Along a straight edge every vector fits. Repeats have vectors between them that do not.
BW_KERNEL bool has_gap_between(const LevelPair *pair, Corner window, int texture, Vector own,
                               int own_mismatch, Vector other) {
    const int distance = vector_distance(own, other);
    const Vector between = make_vector(own.x + (other.x - own.x) * 2 * kFlowUnit / distance,
                                       own.y + (other.y - own.y) * 2 * kFlowUnit / distance);
    return 16 * (mismatch_of(lone_lane(), pair, window, between) - own_mismatch) >
           kMisfitShare * texture;
}

BW_KERNEL bool rules_out(const Review *review, int node, Vector vector) {
    const Flow flow = review->source;
    const Corner window = window_of_node(flow, node % flow.columns, node / flow.columns);
    const int texture = texture_of(lone_lane(), review->pair.current, window);
    const int its_own = mismatch_of(lone_lane(), &review->pair, window, flow.vectors[node]);
    return texture >= kLeastRepeatTexture && 16 * its_own <= kFitShare * texture &&
           !leaves_picture(review->pair.reference.luma, window, vector) &&
           16 * (mismatch_of(lone_lane(), &review->pair, window, vector) - its_own) >
               kMisfitShare * texture;
}

// A still fence stays still when something passes it by a whole period. Only the picture's dominant
// motion, or a page that scrolls straight up or down, may overrule rest.
BW_KERNEL bool may_overrule_rest(const Review *review, int column, int row, Vector other) {
    const Vector dominant =
        dominant_vector(*review->dominant, review->source, column, row, review->pair.reach);
    return vector_distance(other, dominant) <= kFlowUnit || abs_int(other.x) <= kFlowUnit / 4;
}

// The first of the far nodes that rules out a vector which fits here, or kFarNodes.
BW_KERNEL int find_deciding_node(const Review *review, Team team, int column, int row, int texture,
                                 Vector own, int mismatch) {
    const Corner window = window_of_node(review->source, column, row);
    uint64_t nearest = kFarNodes;
    for (int i = team.lane; i < (int)nearest; i += team.size) {
        const int node = far_node(review->source, column, row, i);
        const Vector other = review->source.vectors[node];
        if (is_worth_trying(other, own) &&
            (!is_at_rest(own) || may_overrule_rest(review, column, row, other)) &&
            fits_as_well(&review->pair, window, texture, own, mismatch, other) &&
            has_gap_between(&review->pair, window, texture, own, mismatch, other) &&
            rules_out(review, node, own))
            nearest = (uint64_t)i;
    }
    return (int)team_min(team, nearest);
}

// The lines of a page may line up at half size where its letters do not, which leaves a vector that
// does not fit. This gives the first of the near nodes whose vector fits beyond doubt, or
// kFarNodes.
BW_KERNEL int find_fitting_node(const Review *review, Team team, int column, int row, int texture,
                                Vector own) {
    const Corner window = window_of_node(review->source, column, row);
    uint64_t nearest = kFarNodes;
    for (int i = team.lane; i < min_int((int)nearest, kNearNodes); i += team.size) {
        const Vector other = review->source.vectors[far_node(review->source, column, row, i)];
        if (is_worth_trying(other, own) &&
            16 * mismatch_of(lone_lane(), &review->pair, window, other) <= kSureShare * texture)
            nearest = (uint64_t)i;
    }
    return (int)team_min(team, nearest);
}

// Where the whole picture repeats, no node can tell. A vector that is whole periods off the
// dominant motion then gives way to that motion, unless it matches better.
BW_KERNEL Vector dominant_if_as_good(const Review *review, int column, int row, int texture,
                                     Vector own, int mismatch) {
    const Corner window = window_of_node(review->source, column, row);
    const Vector dominant =
        dominant_vector(*review->dominant, review->source, column, row, review->pair.reach);
    const bool is_as_good =
        is_worth_trying(dominant, own) && !is_at_rest(own) &&
        mismatch_of(lone_lane(), &review->pair, window, dominant) <= mismatch &&
        has_gap_between(&review->pair, window, texture, own, mismatch, dominant);
    return is_as_good ? dominant : own;
}

// A vector that is surer than this node's, or else this node's.
BW_KERNEL Vector surer_vector(const Review *review, Team team, int column, int row, int texture) {
    const Flow flow = review->source;
    const Vector own = flow.vectors[node_index(flow, column, row)];
    if (texture < kLeastRepeatTexture)
        return own;
    const int mismatch = mismatch_of(team, &review->pair, window_of_node(flow, column, row), own);
    const bool fits = 16 * mismatch <= kFitShare * texture;
    const int found = fits ? find_deciding_node(review, team, column, row, texture, own, mismatch)
                           : find_fitting_node(review, team, column, row, texture, own);
    if (found < kFarNodes)
        return flow.vectors[far_node(flow, column, row, found)];
    return fits ? dominant_if_as_good(review, column, row, texture, own, mismatch) : own;
}

// `group` counts nodes. It copies their vectors from the review's source to its target.
BW_KERNEL void mend_repeats(const Review *review, Team team, Rectangle group) {
    const Flow flow = review->source;
    const int nodes = group.width * group.height;

    // The far nodes are asked only about the node with the most texture.
    uint64_t key = UINT64_MAX;
    for (int i = team.lane; i < nodes; i += team.size) {
        const Corner window =
            window_of_node(flow, group.x + i % group.width, group.y + i / group.width);
        const int texture = texture_of(lone_lane(), review->pair.current, window);
        key = min_u64(key, (uint64_t)(0xffff - texture) << 8 | (uint64_t)i);
    }
    key = team_min(team, key);
    const int richest = (int)(key & 0xff);
    const Vector surer = surer_vector(review, team, group.x + richest % group.width,
                                      group.y + richest / group.width, 0xffff - (int)(key >> 8));

    for (int i = team.lane; i < nodes; i += team.size) {
        const int column = group.x + i % group.width;
        const int row = group.y + i / group.width;
        Vector vector = flow.vectors[node_index(flow, column, row)];
        if (vector_distance(surer, vector) >= kLeastPeriod) {
            const Corner window = window_of_node(flow, column, row);
            const int texture = texture_of(lone_lane(), review->pair.current, window);
            const int mismatch = mismatch_of(lone_lane(), &review->pair, window, vector);
            if ((!is_at_rest(vector) || may_overrule_rest(review, column, row, surer)) &&
                fits_as_well(&review->pair, window, texture, vector, mismatch, surer))
                vector = surer;
        }
        review->target.vectors[node_index(flow, column, row)] = vector;
    }
}

BW_NAMESPACE_END
