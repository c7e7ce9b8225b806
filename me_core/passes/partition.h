// Chooses each CTU's CU tree and PU shapes, bottom up, and lists the PUs that will be reported.
#ifndef BLOCKWARP_ME_CORE_PASSES_PARTITION_H
#define BLOCKWARP_ME_CORE_PASSES_PARTITION_H

#include "me_core/cost.h"
#include "me_core/geometry.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

// What the search found in each reference.
typedef struct MatchTables {
    BW_GLOBAL Match *matches[kMaxReferences]; // One a slot.
    int16_t distances[kMaxReferences];
    // Direction d has references first[d] up to first[d + 1], the nearest first. None is empty.
    int directions;
    int first[3];
    // For each direction null, or the reference that each slot has been settled on.
    BW_GLOBAL const uint8_t *settled[2];
} MatchTables;

typedef struct Partition {
    uint16_t cell_slots[kCellsPerCtu]; // The chosen PU of each cell in the picture; raster order.
    uint16_t listed[kTreeSlots];       // The slots to report, in the order of the report.
    uint16_t listed_count;
} Partition;

typedef struct PartitionPass {
    Grid grid; // CTUs.
    Layout layout;
    MatchTables tables;
    int list_all;                    // Every PU of the tree, rather than the chosen ones.
    BW_GLOBAL Partition *partitions; // Out, one a CTU.
} PartitionPass;

typedef struct PartitionScratch {
    uint64_t cu_costs[kCusPerCtu];
    int8_t cu_choices[kCusPerCtu]; // The first PU of the best mode, or kSplitCu.
    uint16_t cell_slots[kCellsPerCtu];
    uint16_t lane_counts[kMaxTeamSize];
} PartitionScratch;

BW_CONSTANT(kSplitCu, -1);

// The most PUs that one CTU lists.
BW_FUNCTION int most_listed(Layout layout, int list_all) {
    return layout.block || list_all ? layout.slots : 2 * kTilesPerCtu;
}

// The cell of its CTU that holds a pixel.
BW_FUNCTION int cell_in_ctu(int x, int y) {
    return (y & (kCtuSize - 1)) / kCellSize * (kCtuSize / kCellSize) +
           (x & (kCtuSize - 1)) / kCellSize;
}

// The cheapest reference in a direction for entry `index` of the tables; the nearest of equals.
BW_FUNCTION int best_reference(const MatchTables *tables, int direction, int index) {
    if (tables->settled[direction])
        return tables->settled[direction][index];
    int best = tables->first[direction];
    for (int reference = best + 1; reference < tables->first[direction + 1]; ++reference)
        if (tables->matches[reference][index].cost < tables->matches[best][index].cost)
            best = reference;
    return best;
}

// A PU in a CTU's list.
typedef struct ListedUnit {
    PredictionUnit unit;
    int index; // In a table of matches.
    bool chosen;
} ListedUnit;

// `ctu` counts in raster order, and `position` is below its listed_count.
BW_FUNCTION ListedUnit listed_unit(Layout layout, BW_GLOBAL const Partition *partitions, int ctu,
                                   int position) {
    const int slot = partitions[ctu].listed[position];
    ListedUnit listed;
    listed.unit = unit_at(layout, ctu % layout.ctu_columns, ctu / layout.ctu_columns, slot);
    listed.index = ctu * layout.slots + slot;
    listed.chosen =
        partitions[ctu].cell_slots[cell_in_ctu(listed.unit.area.x, listed.unit.area.y)] == slot;
    return listed;
}

BW_NAMESPACE_END

#endif
