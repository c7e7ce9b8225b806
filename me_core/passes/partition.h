// Chooses each CTU's CU tree and PU shapes, bottom up, and lists the PUs that will be reported.
// Among equal costs the larger CU wins, then the earlier mode.
#pragma once

#include "me_core/cost.h"
#include "me_core/geometry.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

// What the search found in each reference.
typedef struct MatchTables {
    BW_GLOBAL Match *matches[kMaxReferences]; // One a slot.
    int16_t distances[kMaxReferences];
    // Direction d has references first[d] up to first[d + 1], the nearest first. None is empty.
    int directions;
    int first[3];
    // For each direction null, or the reference that each slot has been given.
    BW_GLOBAL const uint8_t *picked[2];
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
    return (y & (kCtuSize - 1)) / kCellSize * kCellsAcross + (x & (kCtuSize - 1)) / kCellSize;
}

// The cheapest reference in a direction for entry `index` of the tables; the nearest of equals.
BW_FUNCTION int best_reference(const MatchTables *tables, int direction, int index) {
    if (tables->picked[direction])
        return tables->picked[direction][index];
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

// One partition serves both directions, so a PU costs what it costs in each.
BW_KERNEL uint64_t joint_cost(const MatchTables *tables, int index) {
    uint64_t cost = 0;
    for (int direction = 0; direction < tables->directions; ++direction)
        cost += tables->matches[best_reference(tables, direction, index)][index].cost;
    return cost;
}

BW_KERNEL void choose_mode(const PartitionPass *pass, BW_LOCAL PartitionScratch *scratch, int ctu_x,
                           int ctu_y, int cu) {
    const int slot = first_slot_of_cu(cu);
    const int index = first_slot_of_ctu(pass->layout, ctu_x, ctu_y) + slot;
    // A CU that crosses the edge has to split. The 8x8 ones beyond it then cost nothing.
    uint64_t best = cu < kLargeCus ? UINT64_MAX : 0;
    int choice = 0;
    if (unit_at(pass->layout, ctu_x, ctu_y, slot).exists) {
        best = joint_cost(&pass->tables, index);
        for (int pu = 1; pu < pus_of_cu(cu); pu += 2) {
            const uint64_t cost =
                joint_cost(&pass->tables, index + pu) + joint_cost(&pass->tables, index + pu + 1);
            if (cost < best) {
                best = cost;
                choice = pu;
            }
        }
    }
    scratch->cu_costs[cu] = best;
    scratch->cu_choices[cu] = (int8_t)choice;
}

BW_KERNEL void choose_tree(const PartitionPass *pass, Team team, BW_LOCAL PartitionScratch *scratch,
                           int ctu_x, int ctu_y) {
    for (int cu = team.lane; cu < kCusPerCtu; cu += team.size)
        choose_mode(pass, scratch, ctu_x, ctu_y, cu);
    team_sync(team);
    for (int depth = kDepths - 2; depth >= 0; --depth) {
        const int end = first_cu_of_depth(depth + 1);
        for (int cu = first_cu_of_depth(depth) + team.lane; cu < end; cu += team.size) {
            uint64_t split = 0;
            for (int child = 4 * cu + 1; child <= 4 * cu + 4; ++child)
                split += scratch->cu_costs[child];
            if (split < scratch->cu_costs[cu]) {
                scratch->cu_costs[cu] = split;
                scratch->cu_choices[cu] = kSplitCu;
            }
        }
        team_sync(team);
    }
}

// The chosen PU that covers pixel (x, y) of the CTU.
BW_KERNEL int chosen_slot(Layout layout, BW_LOCAL const PartitionScratch *scratch, int x, int y) {
    if (layout.block)
        return grid_slot_at(layout, x, y);
    int cu = 0;
    for (int side = kCtuSize / 2; scratch->cu_choices[cu] == kSplitCu; side /= 2)
        cu = 4 * cu + 1 + ((x & side) != 0) + 2 * ((y & side) != 0);
    const int pu = scratch->cu_choices[cu]; // NOLINT(bugprone-signed-char-misuse): a number.
    const Rectangle first = pu_rectangle(cu_rectangle(cu), pu);
    const bool in_second = x >= first.x + first.width || y >= first.y + first.height;
    return first_slot_of_cu(cu) + pu + in_second;
}

// The slot that is reported at `place`, or -1. The chosen PUs of a tree go in coding order: a
// place is then a cell in z-order, and a PU is reported at its top left one.
BW_KERNEL int slot_reported_at(const PartitionPass *pass, BW_LOCAL const PartitionScratch *scratch,
                               int ctu_x, int ctu_y, int place) {
    if (pass->layout.block || pass->list_all)
        return is_reported(pass->layout, unit_at(pass->layout, ctu_x, ctu_y, place)) ? place : -1;

    const int x = z_order_x(place / 4) * kTileSize + place % 2 * kCellSize;
    const int y = z_order_y(place / 4) * kTileSize + place / 2 % 2 * kCellSize;
    const int slot = scratch->cell_slots[cell_in_ctu(x, y)];
    const bool is_corner = (x == 0 || scratch->cell_slots[cell_in_ctu(x - 1, y)] != slot) &&
                           (y == 0 || scratch->cell_slots[cell_in_ctu(x, y - 1)] != slot);
    const bool in_picture =
        ctu_x * kCtuSize + x < pass->layout.width && ctu_y * kCtuSize + y < pass->layout.height;
    return is_corner && in_picture ? slot : -1;
}

// Each lane takes a run of places, and starts writing where the lanes before it will have ended.
BW_KERNEL void list_slots(const PartitionPass *pass, Team team, BW_LOCAL PartitionScratch *scratch,
                          int ctu_x, int ctu_y, BW_GLOBAL Partition *partition) {
    const int places = pass->layout.block || pass->list_all ? pass->layout.slots : kCellsPerCtu;
    const int run = divide_up(places, team.size);
    const int first = team.lane * run;
    const int last = min_int(first + run, places);

    if (team.lane < team.size - 1) {
        int count = 0;
        for (int place = first; place < last; ++place)
            count += slot_reported_at(pass, scratch, ctu_x, ctu_y, place) >= 0;
        scratch->lane_counts[team.lane] = (uint16_t)count;
    }
    team_sync(team);

    int position = 0;
    for (int lane = 0; lane < team.lane; ++lane)
        position += scratch->lane_counts[lane];
    for (int place = first; place < last; ++place) {
        const int slot = slot_reported_at(pass, scratch, ctu_x, ctu_y, place);
        if (slot >= 0)
            partition->listed[position++] = (uint16_t)slot;
    }
    if (team.lane == team.size - 1)
        partition->listed_count = (uint16_t)position;
}

BW_KERNEL void choose_partition(const PartitionPass *pass, Team team,
                                BW_LOCAL PartitionScratch *scratch, int ctu_x, int ctu_y) {
    BW_GLOBAL Partition *partition = &pass->partitions[ctu_y * pass->grid.columns + ctu_x];
    if (!pass->layout.block)
        choose_tree(pass, team, scratch, ctu_x, ctu_y);

    for (int cell = team.lane; cell < kCellsPerCtu; cell += team.size) {
        const int slot = chosen_slot(pass->layout, scratch, cell % kCellsAcross * kCellSize,
                                     cell / kCellsAcross * kCellSize);
        scratch->cell_slots[cell] = (uint16_t)slot;
        partition->cell_slots[cell] = (uint16_t)slot;
    }
    team_sync(team);
    list_slots(pass, team, scratch, ctu_x, ctu_y, partition);
}

BW_PASS(PartitionPass, choose_partition, 32, PartitionScratch)

BW_NAMESPACE_END
