// The passes of the pyramid search for the cheapest vectors; search.hpp has the method.
#ifndef BLOCKWARP_ME_CORE_CODING_PASSES_H
#define BLOCKWARP_ME_CORE_CODING_PASSES_H

#include "me_core/passes/exhaustive.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

// The matches of a fixed grid on a picture that is 2^level times smaller.
typedef struct Hints {
    Layout layout;
    BW_GLOBAL Match *matches;
    int level;
} Hints;

BW_CONSTANT(kHintLevels, 3);

// Finds each tile a whole-pixel vector: the cheapest that any hint has for it or its neighbours,
// and from there downhill.
typedef struct DescendPass {
    Grid grid; // Tiles.
    Plane current, reference;
    CostModel model;
    int range;
    Hints hints[kHintLevels];
    Hints tiles; // Out: 8x8 at level 0.
} DescendPass;

// Scores how badly each CTU's tiles match.
typedef struct ScorePass {
    Grid grid; // CTUs.
    CostModel model;
    Hints tiles;
    BW_GLOBAL uint64_t *scores; // Out, one a CTU.
} ScorePass;

// Marks the CTUs that score over `ratio` times the mean: fewer than 1 in `ratio` can.
typedef struct TriagePass {
    Grid grid; // 1 by 1.
    int ctus, ratio;
    BW_GLOBAL const uint64_t *scores;
    BW_GLOBAL uint8_t *is_hard; // Out, one a CTU.
} TriagePass;

// Gives each PU the cheapest of the vectors that its CTU's tiles have, those around the commonest
// of them, and the one that it has already.
typedef struct PoolPass {
    Grid grid; // CTUs.
    Layout layout;
    Plane current, reference;
    CostModel model;
    Hints tiles;
    BW_GLOBAL const Vector *predictors; // One a CTU; null for its tiles' commonest vector.
    int range;
    BW_GLOBAL Match *matches; // In and out, one a slot.
} PoolPass;

BW_CONSTANT(kPooledVectors, 1 + kTilesPerCtu + kRingSize); // Zero first.
BW_CONSTANT(kSumsAcross, kCtuSize / kCellSize + 1);

typedef struct PoolScratch {
    uint64_t keys[kTreeSlots];
    uint64_t sums[kSumsAcross * kSumsAcross]; // Of the cells above and left of each corner.
    uint16_t corners[kTreeSlots][4];          // Each PU's, in `sums`.
    Vector vectors[kPooledVectors];
    uint8_t repeats[kPooledVectors]; // Whether an earlier vector is the same.
} PoolScratch;

#define BW_ME_CODING_PASSES(X)                                                                     \
    X(DescendPass, descend_tile, 8, NoScratch)                                                     \
    X(ScorePass, score_ctu, 32, NoScratch)                                                         \
    X(TriagePass, triage, 32, NoScratch)                                                           \
    X(PoolPass, pool_vectors, 32, PoolScratch)

BW_NAMESPACE_END

#endif
