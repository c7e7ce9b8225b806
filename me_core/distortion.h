// The distortion of a block under any vector. Each back end has its own form of
//
//     TileCells tile_distortion(Metric, Plane current, Plane reference, int x, int y, Vector)
//
// which compares the tile of `current` at (x, y), both multiples of 8, with `reference` moved by
// the vector. The reference's form specifies it.
#pragma once

#if defined(__OPENCL_C_VERSION__)
#include "me_core/opencl/tile.cl"
#elif defined(__CUDACC__)
#include "me_core/cuda/tile.cuh"
#elif defined(BW_HAS_VECTORS)
#include "me_core/simd/tile.hpp"
#else
#include "me_core/reference/tile.hpp"
#endif

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kTileSteps, 4096); // What tile_distortion() adds to LaunchShape::steps.

// The tiles that an area overlaps, in raster order.
BW_KERNEL int tiles_across(Rectangle area) {
    return divide_up(area.x % kTileSize + area.width, kTileSize);
}

BW_KERNEL int tiles_of(Rectangle area) {
    return tiles_across(area) * divide_up(area.y % kTileSize + area.height, kTileSize);
}

// What one of those tiles adds to the area's distortion.
BW_KERNEL uint32_t tile_share(Metric metric, Plane current, Plane reference, Rectangle area,
                              int tile, Vector vector) {
    const int x = (area.x / kTileSize + tile % tiles_across(area)) * kTileSize;
    const int y = (area.y / kTileSize + tile / tiles_across(area)) * kTileSize;
    const TileCells cells = tile_distortion(metric, current, reference, x, y, vector);
    const bool left = x >= area.x;
    const bool right = x + kCellSize < area.x + area.width;
    const uint32_t top = (left ? cells.cell[0] : 0) + (right ? cells.cell[1] : 0);
    const uint32_t bottom = (left ? cells.cell[2] : 0) + (right ? cells.cell[3] : 0);
    return (y >= area.y ? top : 0) + (y + kCellSize < area.y + area.height ? bottom : 0);
}

BW_NAMESPACE_END
