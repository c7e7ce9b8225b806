// The parameters of the passes that follow a pair's motion. flow/search.cpp puts them in order.
#ifndef BLOCKWARP_ME_CORE_FLOW_PASSES_H
#define BLOCKWARP_ME_CORE_FLOW_PASSES_H

#include "me_core/flow/flow.h"
#include "me_core/flow/tone.h"

BW_NAMESPACE_BEGIN(bw::me)

// Scanning: each node's best whole-sample vector within a radius. An item is a part of a node's
// scan.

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

// Gives each node the best vector of its parts. An item is a row of nodes.
typedef struct JoinScansPass {
    Grid grid;
    BW_GLOBAL const uint64_t *keys;
    Flow target;
    int parts, reach;
} JoinScansPass;

// Propagation: each node takes the best of the vectors around it. An item is a node. -------------

BW_CONSTANT(kNeighbours, 8);
BW_CONSTANT(kRivals, 16);

typedef struct PropagatePass {
    Grid grid;
    LevelPair pair;
    Flow source, target;
    int smoothness; // The weight of agreeing with the neighbours.
    int tolerance;  // A rival this near to the node's own vector is left to the solver.
    int jump;       // How many nodes away the far rivals are.
    // These may be null, or have no vectors or samples.
    BW_GLOBAL const DominantMotion *dominant;
    Level overview;               // With `dominant`: the current picture at...
    int overview_level;           // ...kOverviewLevel, or its top if that is finer.
    Flow proposals;               // A scan's.
    BW_GLOBAL const Match *seeds; // The table of a fixed grid of tiles, for a flow of tiles.
    Plane guide;                  // Luma with a sample a node: unlike nodes need not agree.
    bool tries_defaults;          // Whether rest and the dominant motion are rivals.
} PropagatePass;

typedef struct PropagateScratch {
    Vector neighbours[kNeighbours];
    uint16_t weights[kNeighbours];
    Vector rivals[kRivals];
    int priors[kRivals];
} PropagateScratch;

// Linearising: what each node's window says of small changes to its vector. An item is a node. ---

// The normal equations of Lucas and Kanade, (xx xy; xy yy) * vector = (x, y), weighted by how well
// the window matches. The right side wraps around; only differences from it are used.
typedef struct Constraint {
    int32_t xx, xy, yy;
    uint32_t x, y;
    Vector measured_at;
} Constraint;

typedef struct LinearisePass {
    Grid grid;
    LevelPair pair;
    Flow flow;
    bool is_update; // Whether `constraints` are there already, to be kept while they hold.
    BW_GLOBAL Constraint *constraints; // Out, one a node.
} LinearisePass;

BW_CONSTANT(kWindowArea, kWindowSize *kWindowSize);

typedef struct LineariseScratch {
    int16_t gradient_x[kWindowArea], gradient_y[kWindowArea];
    int16_t brightness[kWindowArea], change[kWindowArea];
    int16_t skew[4]; // Or all the teams of a warp would use the same banks.
} LineariseScratch;

// Solving: each node meets the constraints of those that move like it. An item is a patch. -------

BW_CONSTANT(kPatchColumns, 8);
BW_CONSTANT(kPatchRows, 4);
BW_CONSTANT(kPatchNodes, kPatchColumns *kPatchRows);
BW_CONSTANT(kPoolRadius, 2);
BW_CONSTANT(kPoolColumns, kPatchColumns + 2 * kPoolRadius);
BW_CONSTANT(kPoolNodes, kPoolColumns *(kPatchRows + 2 * kPoolRadius));

typedef struct SolvePass {
    Grid grid;
    Flow source, target;
    BW_GLOBAL const Constraint *constraints;
    BW_GLOBAL const DominantMotion *dominant; // May be null.
    int reach;
    int stiffness; // The pull of the neighbours' vectors, on the scale of a constraint.
    int likeness;  // Vectors this far apart do not move alike.
    int pull;      // That of the dominant motion.
    int dead_zone; // A vector no longer than this becomes zero.
} SolvePass;

typedef struct SolveScratch {
    int32_t vector_x[kPoolNodes], vector_y[kPoolNodes];
    int32_t xx[kPoolNodes], xy[kPoolNodes], yy[kPoolNodes];
    uint32_t x[kPoolNodes], y[kPoolNodes];
    int32_t sum_xx[kPatchNodes], sum_xy[kPatchNodes], sum_yy[kPatchNodes];
    uint32_t sum_x[kPatchNodes], sum_y[kPatchNodes];
    int32_t weights[kPatchNodes];
} SolveScratch;

// Fitting the dominant motion to a lattice of nodes. There is one item. --------------------------

BW_CONSTANT(kLatticeSide, 16);
BW_CONSTANT(kLatticePoints, kLatticeSide *kLatticeSide);

typedef struct DominantPass {
    Grid grid;
    Level current;
    Flow flow;
    BW_GLOBAL const DominantMotion *guess; // A coarser level's, or null.
    BW_GLOBAL DominantMotion *motion;      // Out.
} DominantPass;

typedef struct DominantScratch {
    Vector vectors[kLatticePoints];
    int weights[kLatticePoints];
} DominantScratch;

// Finding the points of the lattice that bear out the dominant motion. An item is a row of it. ---

typedef struct EvidencePass {
    Grid grid;
    LevelPair pair;
    Flow flow; // Only its nodes' places count.
    BW_GLOBAL const DominantMotion *dominant;
    BW_GLOBAL uint32_t *evidence; // Out: a bit for each point, and a word for each row.
} EvidencePass;

// Reviewing the flow of tiles, for repeating texture and for noise. An item is a group of nodes. -

BW_CONSTANT(kGroupSide, 4);

typedef struct ReviewPass {
    Grid grid;
    LevelPair pair, half_size;
    // Of the current picture. A small one lacks the last.
    Level quarter_size, eighth_size, sixteenth_size;
    BW_GLOBAL const ToneCurve *curve; // The current picture's.
    Flow source, target;
    BW_GLOBAL const DominantMotion *dominant;
    BW_GLOBAL const uint32_t *evidence;
} ReviewPass;

// Tabulating: a vector and a cost for every PU, from a flow of level 0. An item is a CTU. --------

BW_CONSTANT(kCtuCells, kCtuSize / kCellSize); // Along a side.

typedef struct TabulatePass {
    Grid grid;
    Layout layout;
    LevelPair pair;
    Flow flow;
    int subpel;               // Steps a pixel.
    bool has_rivals;          // Whether other references compete, so that the match must count.
    BW_GLOBAL Match *matches; // Out, one a slot.
} TabulatePass;

typedef struct Moments {
    int32_t x, y;
    int64_t squares; // Of both components; with rivals, the mismatch too.
} Moments;

typedef struct TabulateScratch {
    Vector vectors[kCtuCells][kCtuCells];
    Moments sums[kCtuCells + 1][kCtuCells + 1]; // Over the cells above and to the left.
} TabulateScratch;

// The rows of passes/list.h.
#define BW_ME_FLOW_PASSES(X)                                                                       \
    X(TonePass, fit_tone_curve, 32, ToneScratch)                                                   \
    X(NarrowPass, narrow_plane, 32, NoScratch)                                                     \
    X(HalvePass, halve_plane, 32, HalveScratch)                                                    \
    X(SlopePass, find_slopes, 32, NoScratch)                                                       \
    X(ScanPass, scan, 32, NoScratch)                                                               \
    X(JoinScansPass, join_scans, 32, NoScratch)                                                    \
    X(PropagatePass, propagate, 8, PropagateScratch)                                               \
    X(LinearisePass, linearise, 4, LineariseScratch)                                               \
    X(SolvePass, solve, 32, SolveScratch)                                                          \
    X(DominantPass, fit_dominant, 32, DominantScratch)                                             \
    X(EvidencePass, check_dominant, 16, NoScratch)                                                 \
    X(ReviewPass, review_group, 32, NoScratch)                                                     \
    X(TabulatePass, tabulate, 32, TabulateScratch)

BW_NAMESPACE_END

#endif
