// The passes that follow the choice of a partition, and so know each block's neighbours: they
// refine its vector as an encoder would, and measure what is reported.
#ifndef BLOCKWARP_ME_CORE_PASSES_REFINE_H
#define BLOCKWARP_ME_CORE_PASSES_REFINE_H

#include "me_core/passes/partition.h"
#include "me_core/plane.h"

BW_NAMESPACE_BEGIN(bw::me)

// A picture's listed PUs and their matches in one reference.
typedef struct ListedMatches {
    Layout layout;
    Plane current, reference;
    CostModel model;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL Match *matches;
    // The chosen vector of each cell of whole CTUs, in the picture's raster order. A block reads
    // its neighbours here, where no other block's refinement can change them meanwhile.
    BW_GLOBAL Vector *cell_vectors;
    BW_GLOBAL const Vector *predictors; // The caller's, one a CTU; null to use the neighbours.
} ListedMatches;

// Notes each slot's best reference in one direction, before measuring changes the costs.
typedef struct SettlePass {
    Grid grid; // 1 by CTUs.
    int slots;
    MatchTables tables;
    int direction;
    BW_GLOBAL uint8_t *settled; // Out, one a slot.
} SettlePass;

// Gives each cell the vector of its chosen PU into that PU's best reference in one direction.
typedef struct SpreadPass {
    Grid grid; // CTUs.
    Layout layout;
    BW_GLOBAL const Partition *partitions;
    MatchTables tables;
    int direction;
    BW_GLOBAL Vector *cell_vectors; // Out.
} SpreadPass;

// Moves each chosen block to the cheapest of its own vector and its predictors, and then to the
// cheapest of the eight around that, at steps that halve.
typedef struct RefinePass {
    Grid grid; // Positions in a CTU's list, by CTUs.
    ListedMatches blocks;
    int first_step, last_step; // In quarter pixels.
    int range;
} RefinePass;

typedef struct RefineScratch {
    uint64_t distortions[kRingSize];
    Vector vectors[kRingSize];
} RefineScratch;

// Works out the cost of each listed block's vector.
typedef struct MeasurePass {
    Grid grid; // Positions in a CTU's list, by CTUs.
    ListedMatches blocks;
} MeasurePass;

// Bits count from the nearer of the two.
typedef struct Predictors {
    Vector left, above;
} Predictors;

BW_NAMESPACE_END

#endif
