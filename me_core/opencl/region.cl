// The distortions of the sixteen cells of the region at (x, y), for exhaustive.cl. They are read
// straight from the planes: neighbouring lanes read the same rows, which the cache then holds.

#if BW_PACKED

#define BW_UNROLL_IF_PACKED BW_UNROLL

// Loads each row of the reference once, and compares it with one current row for each candidate.
BW_KERNEL void measure_stack(const ExhaustivePass *pass, int x, int y, Candidate top,
                             uint32_t cells[kStack][16]) {
    const Plane reference = pass->reference;
    const int left = clamp_to_margin(x + top.x, reference.width);
    const uint32_t skip = left & 3;
    __global const uint32_t *corner =
        (__global const uint32_t *)row8(reference, clamp_to_margin(y + top.y, reference.height)) +
        (left >> 2);
    __global const uint4 *current = (__global const uint4 *)(row8(pass->current, y) + x);

    uint4 rows[kRegionSize];
    BW_UNROLL
    for (int row = 0; row < kRegionSize + kStack - 1; ++row) {
        if (row < kRegionSize)
            rows[row] = current[row * (pass->current.stride >> 4)];
        __global const uint32_t *words = corner + row * (reference.stride >> 2);
        uint32_t shifted[4];
        BW_UNROLL
        for (int i = 0; i < 4; ++i)
            shifted[i] = straddling_word(words[i], words[i + 1], skip);
        BW_UNROLL
        for (int j = 0; j < kStack; ++j) {
            const int own = row - j;
            if (own < 0 || own >= kRegionSize)
                continue;
            const uint32_t samples[4] = {rows[own].x, rows[own].y, rows[own].z, rows[own].w};
            uint32_t *across = cells[j] + own / kCellSize * 4;
            BW_UNROLL
            for (int i = 0; i < 4; ++i)
                across[i] =
                    add_sad4(samples[i], shifted[i],
                             own % kTileSize == 0 ? 0 : across[own % kCellSize ? i : i - 4]);
        }
    }
    // Each lower cell's sum includes the cell above. Where only the total is used, this is free.
    BW_UNROLL
    for (int j = 0; j < kStack; ++j) {
        BW_UNROLL
        for (int cell = 0; cell < 16; ++cell)
            if (cell / 4 % 2)
                cells[j][cell] -= cells[j][cell - 4];
    }
}

#else

#define BW_UNROLL_IF_PACKED

BW_KERNEL int4 load_four(Plane plane, int x, int y) {
    return plane.depth == 8 ? convert_int4(vload4(0, row8(plane, y) + x))
                            : convert_int4(vload4(0, row16(plane, y) + x));
}

BW_KERNEL void measure_stack(const ExhaustivePass *pass, int x, int y, Candidate top,
                             uint32_t cells[kStack][16]) {
    const int left = clamp_to_margin(x + top.x, pass->reference.width);
    const int first_row = clamp_to_margin(y + top.y, pass->reference.height);
    for (int j = 0; j < kStack; ++j) {
        for (int cell = 0; cell < 16; ++cell) {
            const int across = cell % 4 * kCellSize;
            int differences[16];
            BW_UNROLL
            for (int row = 0; row < kCellSize; ++row) {
                const int down = cell / 4 * kCellSize + row;
                const int4 four = load_four(pass->current, x + across, y + down) -
                                  load_four(pass->reference, left + across, first_row + j + down);
                differences[4 * row] = four.x;
                differences[4 * row + 1] = four.y;
                differences[4 * row + 2] = four.z;
                differences[4 * row + 3] = four.w;
            }
            cells[j][cell] = cell_distortion(pass->model.metric, differences);
        }
    }
}

#endif

// A fixed grid's blocks are clipped at the padded edge.
BW_KERNEL void drop_cells_beyond_padding(Layout layout, int x, int y, uint32_t *cells) {
    BW_UNROLL
    for (int cell = 0; cell < 16; ++cell)
        if (x + cell % 4 * kCellSize >= padded(layout.width) ||
            y + cell / 4 * kCellSize >= padded(layout.height))
            cells[cell] = 0;
}
