// Checks each node's vector against the pictures, and against the flow in the other direction if
// there is one. An item is a run of nodes in one row.
#pragma once

#include "me_core/flow/window.h"
#include "me_core/holes/holes.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct CheckPass {
    Grid grid;
    LevelPair pair;
    Flow forward;
    Flow backward;          // On the same nodes. It may have no vectors.
    BW_GLOBAL Trust *trust; // Out, one a node.
} CheckPass;

// A round trip may miss by this much, and by the vector's length over this divisor, at no loss of
// trust. At twice that, none is left.
BW_CONSTANT(kRoundTripSlack, 8);
BW_CONSTANT(kSlackDivisor, 12);
// Both directions agree on any guess where there is nothing to see. A window counts in full from
// this texture up, and not at all below a third of it.
BW_CONSTANT(kSureTexture, 768);
// Noise has texture, but no match. It keeps this many 256ths of the sureness of its round trip.
BW_CONSTANT(kNoiseSureness, 96);
BW_CONSTANT(kTextureDoubt, 256); // A faint texture proves less than a strong one.

BW_CONSTANT(kSurenessPerMatch, 6);

// With no round trip, sureness begins at this match. Below this texture a poor match is no sign of
// a wrong vector.
BW_CONSTANT(kChanceMatch, 30);
BW_CONSTANT(kTellingTexture, 2000);

// By the best of the four nodes around the match, since an edge may pass between them.
BW_KERNEL int round_trip_miss(Flow backward, Vector vector, int column, int row) {
    const int shift = kFlowBits + backward.log2_step;
    int least = INT32_MAX;
    BW_UNROLL
    for (int i = 0; i < 4; ++i) {
        const Vector back = backward.vectors[node_index(
            backward, column + (vector.x >> shift) + i % 2, row + (vector.y >> shift) + i / 2)];
        least = min_int(least, abs_int(vector.x + back.x) + abs_int(vector.y + back.y));
    }
    return least;
}

BW_KERNEL int sureness_of_round_trip(Vector vector, int miss, int texture, int match) {
    const int slack = kRoundTripSlack + (abs_int(vector.x) + abs_int(vector.y)) / kSlackDivisor;
    const int returns = clamp_int(kFullTrust * (2 * slack - miss) / slack, 0, kFullTrust);
    const int shows = min_int(128 * (3 * texture - kSureTexture) / kSureTexture,
                              kNoiseSureness + kSurenessPerMatch * match);
    return returns * clamp_int(shows, 0, 256) >> 8;
}

BW_KERNEL Trust trust_of_node(const CheckPass *pass, int column, int row) {
    const Vector vector = pass->forward.vectors[row * pass->forward.columns + column];
    const Corner window = window_of_node(pass->forward, column, row);
    Trust trust = {0, 0, 0, 0};
    if (leaves_picture(pass->pair.reference.luma, window, vector))
        return trust;
    const int texture = texture_of(lone_lane(), pass->pair.current, window);
    const int mismatch = mismatch_of(lone_lane(), &pass->pair, window, vector);
    const int match = kFullTrust * max_int(texture - mismatch, 0) / (texture + kTextureDoubt);
    trust.match = (uint8_t)match;
    if (pass->backward.vectors) {
        trust.sureness = (uint8_t)sureness_of_round_trip(
            vector, round_trip_miss(pass->backward, vector, column, row), texture, match);
    } else {
        trust.sureness =
            (uint8_t)clamp_int((match - kChanceMatch) * kSurenessPerMatch, 0, kFullTrust);
        trust.is_plain = texture < kTellingTexture;
    }
    return trust;
}

BW_KERNEL void check_nodes(const CheckPass *pass, Team team, BW_LOCAL NoScratch *scratch, int part,
                           int row) {
    (void)scratch;
    const int end = min_int((part + 1) * kNodeRun, pass->forward.columns);
    for (int column = part * kNodeRun + team.lane; column < end; column += team.size)
        pass->trust[row * pass->forward.columns + column] = trust_of_node(pass, column, row);
}

BW_LOCKSTEP_PASS(CheckPass, check_nodes, 32, NoScratch)

BW_NAMESPACE_END
