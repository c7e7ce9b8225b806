// Packs the listed blocks into the array that the API hands out, and sums up the frame.
#ifndef BLOCKWARP_ME_CORE_PASSES_REPORT_H
#define BLOCKWARP_ME_CORE_PASSES_REPORT_H

#include "me_core/passes/partition.h"

BW_NAMESPACE_BEGIN(bw::me)

// bw_block, for code that cannot include the API's headers.
typedef struct __attribute__((aligned(16))) Block {
    uint16_t x, y;
    uint8_t width, height, cu_size, part_mode;
    Vector vector;
    int16_t reference;
    uint8_t chosen, reserved;
    uint64_t distortion, cost;
} Block;

BW_CONSTANT(kMotionUnitsPerPixel, 64);

// Sums over chosen blocks.
typedef struct Tally {
    uint64_t motion; // Of area times length, the length in kMotionUnitsPerPixel.
    uint64_t distortion;
} Tally;

// It is as large as a Block, and goes before them in one buffer.
typedef struct __attribute__((aligned(32))) Summary {
    Tally tally;
    int32_t blocks_per_direction;
    int32_t cut_score;
} Summary;

typedef struct TallyPass {
    Grid grid; // 1 by CTUs.
    Layout layout;
    CostModel model;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const Match *matches;
    BW_GLOBAL Tally *tallies; // Out, one a CTU.
} TallyPass;

typedef struct SummaryPass {
    Grid grid; // 1 by 1.
    int ctus;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const Tally *tallies;
    BW_GLOBAL int32_t *first_blocks; // Out: where each CTU's blocks start.
    BW_GLOBAL Summary *summary;      // Out, but for cut_score.
} SummaryPass;

typedef struct SummaryScratch {
    int32_t lane_counts[kMaxTeamSize];
} SummaryScratch;

typedef struct ReportPass {
    Grid grid; // Directions by CTUs.
    Layout layout;
    CostModel model;
    MatchTables tables;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const int32_t *first_blocks;
    BW_GLOBAL const Summary *summary;
    BW_GLOBAL Block *blocks; // Out.
} ReportPass;

BW_NAMESPACE_END

#endif
