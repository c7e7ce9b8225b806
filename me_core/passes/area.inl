// The distortion of any rectangle of cells, from the back end's tile_distortion().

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
