// CTUs, CUs and PUs: which blocks a picture has, and the slot that each takes in its CTU's table.
//
// A tree has 593 slots: its CUs from the largest size to the smallest, those of one size in
// z-order, and within a CU its PUs in the order of their modes. A fixed grid has one slot a block,
// in raster order.
#pragma once

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kCtuSize, 64);
BW_CONSTANT(kTileSize, 8); // The smallest CU. Pictures are padded to whole tiles.
BW_CONSTANT(kCellSize, 4); // Every PU is made of whole cells.
BW_CONSTANT(kCellsAcross, kCtuSize / kCellSize); // A side of a CTU.
BW_CONSTANT(kTilesPerCtu, 64);
BW_CONSTANT(kCellsPerCtu, 256);

BW_CONSTANT(kDepths, 4); // CUs of 64, 32, 16 and 8.
BW_CONSTANT(kCusPerCtu, 1 + 4 + 16 + 64);
BW_CONSTANT(kLargeCus, 1 + 4 + 16); // Those that have asymmetric modes.

// A CU's PUs: 2Nx2N, then two each of 2NxN, Nx2N, 2NxnU, 2NxnD, nLx2N and nRx2N.
BW_CONSTANT(kPusPerLargeCu, 13);
BW_CONSTANT(kPusPerSmallCu, 5);
BW_CONSTANT(kTreeSlots, kLargeCus *kPusPerLargeCu + kTilesPerCtu * kPusPerSmallCu);

typedef struct Layout {
    int width, height; // Before padding.
    int ctu_columns, ctu_rows;
    int block; // The side of a fixed grid's blocks, or 0 for the tree.
    int slots; // In one CTU.
} Layout;

typedef struct Rectangle {
    int x, y, width, height;
} Rectangle;

typedef struct PredictionUnit {
    Rectangle area; // In the picture; what its distortion counts, padding included.
    int cu_size;
    int part_mode; // HEVC's number.
    // A slot has no PU if its CU crosses the padded edge, or its fixed block lies beyond it.
    bool exists;
} PredictionUnit;

BW_FUNCTION Layout make_layout(int width, int height, int block) {
    const int across = block ? kCtuSize / block : 0;
    const Layout layout = {width,
                           height,
                           divide_up(width, kCtuSize),
                           divide_up(height, kCtuSize),
                           block,
                           block ? across * across : kTreeSlots};
    return layout;
}

BW_FUNCTION int ctu_count(Layout layout) {
    return layout.ctu_columns * layout.ctu_rows;
}

BW_FUNCTION int slot_count(Layout layout) {
    return ctu_count(layout) * layout.slots;
}

BW_FUNCTION int padded(int side) {
    return round_up(side, kTileSize);
}

// Where a CTU's slots start in a table for the whole picture.
BW_FUNCTION int first_slot_of_ctu(Layout layout, int ctu_x, int ctu_y) {
    return (ctu_y * layout.ctu_columns + ctu_x) * layout.slots;
}

// The slot of a fixed grid's block that covers pixel (x, y) of a CTU.
BW_FUNCTION int grid_slot_at(Layout layout, int x, int y) {
    const int log2_block = floor_log2((uint32_t)layout.block);
    return (y >> log2_block) * (kCtuSize >> log2_block) + (x >> log2_block);
}

// The column and the row of place `z` in z-order, for up to 8x8 places.
BW_FUNCTION int z_order_x(int z) {
    return (z & 1) | (z >> 1 & 2) | (z >> 2 & 4);
}

BW_FUNCTION int z_order_y(int z) {
    return z_order_x(z >> 1);
}

// CUs are numbered like a heap: the children of CU n are 4n + 1 to 4n + 4.
BW_FUNCTION int first_cu_of_depth(int depth) {
    return ((1 << 2 * depth) - 1) / 3;
}

BW_FUNCTION int depth_of_cu(int cu) {
    return (cu >= first_cu_of_depth(1)) + (cu >= first_cu_of_depth(2)) + (cu >= kLargeCus);
}

BW_FUNCTION int pus_of_cu(int cu) {
    return cu < kLargeCus ? kPusPerLargeCu : kPusPerSmallCu;
}

BW_FUNCTION int first_slot_of_cu(int cu) {
    return cu * kPusPerSmallCu + min_int(cu, kLargeCus) * (kPusPerLargeCu - kPusPerSmallCu);
}

BW_FUNCTION int cu_of_slot(int slot) {
    const int small = slot - first_slot_of_cu(kLargeCus);
    return small < 0 ? slot / kPusPerLargeCu : kLargeCus + small / kPusPerSmallCu;
}

// Within the CTU.
BW_FUNCTION Rectangle cu_rectangle(int cu) {
    const int depth = depth_of_cu(cu);
    const int z = cu - first_cu_of_depth(depth);
    const int size = kCtuSize >> depth;
    const Rectangle area = {z_order_x(z) * size, z_order_y(z) * size, size, size};
    return area;
}

// HEVC's number for the mode of a CU's PU `pu`. Its 3, NxN, is not for inter CUs.
BW_FUNCTION int part_mode_of_pu(int pu) {
    return (pu + 1) / 2 + (pu >= kPusPerSmallCu);
}

BW_FUNCTION Rectangle pu_rectangle(Rectangle cu, int pu) {
    if (pu == 0)
        return cu;
    const int mode = part_mode_of_pu(pu);
    const int quarters = mode < 4 ? 2 : mode % 2 == 0 ? 1 : 3;
    const int cut = cu.width / 4 * quarters;
    const int start = pu % 2 == 1 ? 0 : cut;
    const int length = pu % 2 == 1 ? cut : cu.width - cut;
    const Rectangle rows = {cu.x, cu.y + start, cu.width, length};
    const Rectangle columns = {cu.x + start, cu.y, length, cu.height};
    return mode == 1 || mode == 4 || mode == 5 ? rows : columns;
}

BW_FUNCTION PredictionUnit unit_at(Layout layout, int ctu_x, int ctu_y, int slot) {
    const int room_x = padded(layout.width) - ctu_x * kCtuSize;
    const int room_y = padded(layout.height) - ctu_y * kCtuSize;
    PredictionUnit unit;
    if (layout.block) {
        const int log2_across = floor_log2(kCtuSize) - floor_log2((uint32_t)layout.block);
        unit.area.x = (slot & ((1 << log2_across) - 1)) * layout.block;
        unit.area.y = (slot >> log2_across) * layout.block;
        unit.area.width = min_int(layout.block, room_x - unit.area.x);
        unit.area.height = min_int(layout.block, room_y - unit.area.y);
        unit.cu_size = layout.block;
        unit.part_mode = 0;
        unit.exists = unit.area.width > 0 && unit.area.height > 0;
    } else {
        const int cu = cu_of_slot(slot);
        const int pu = slot - first_slot_of_cu(cu);
        const Rectangle square = cu_rectangle(cu);
        unit.area = pu_rectangle(square, pu);
        unit.cu_size = square.width;
        unit.part_mode = part_mode_of_pu(pu);
        unit.exists = square.x + square.width <= room_x && square.y + square.height <= room_y;
    }
    unit.area.x += ctu_x * kCtuSize;
    unit.area.y += ctu_y * kCtuSize;
    return unit;
}

// A PU that lies wholly in the padding takes part in decisions, but is not reported.
BW_FUNCTION bool is_reported(Layout layout, PredictionUnit unit) {
    return unit.exists && unit.area.x < layout.width && unit.area.y < layout.height;
}

BW_NAMESPACE_END
