// The body of DescendPass.

BW_CONSTANT(kMaxDescentSteps, 6);

// The match of the hint's block that covers a pixel of the full picture, or that of a neighbour.
BW_KERNEL BW_GLOBAL Match *hinted_match(Hints hints, int x, int y, int right, int down) {
    const Layout layout = hints.layout;
    x = clamp_int((x >> hints.level) + right * layout.block, 0, layout.width - 1);
    y = clamp_int((y >> hints.level) + down * layout.block, 0, layout.height - 1);
    return hints.matches + first_slot_of_ctu(layout, x / kCtuSize, y / kCtuSize) +
           grid_slot_at(layout, x % kCtuSize, y % kCtuSize);
}

// Bits count from zero, which keeps flat areas still.
BW_KERNEL uint64_t tile_key(const DescendPass *pass, int x, int y, int dx, int dy) {
    const Vector vector = clamp_vector(dx, dy, pass->range);
    const TileCells cells =
        tile_distortion(pass->model.metric, pass->current, pass->reference, x, y, vector);
    const uint64_t cost = rate_cost(pass->model, vector_bits(vector, make_vector(0, 0))) +
                          cells.cell[0] + cells.cell[1] + cells.cell[2] + cells.cell[3];
    return candidate_key(cost, candidate_rank(vector.x / 4, vector.y / 4, pass->range));
}

BW_KERNEL void descend_tile(const DescendPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int column, int row) {
    (void)scratch;
    const int x = column * kTileSize;
    const int y = row * kTileSize;

    uint64_t best = tile_key(pass, x, y, 0, 0);
    for (int i = team.lane; i < 9 * kHintLevels; i += team.size) {
        const Hints hints = pass->hints[i / 9];
        const Vector vector = hinted_match(hints, x, y, i % 3 - 1, i / 3 % 3 - 1)->vector;
        const int scale = 1 << hints.level;
        best = min_u64(best, tile_key(pass, x, y, vector.x * scale, vector.y * scale));
    }
    best = team_min(team, best);

    uint64_t before = UINT64_MAX;
    for (int step = 0; step < kMaxDescentSteps && best != before; ++step) {
        before = best;
        const Vector centre = match_of_key(before, pass->range, make_vector(0, 0)).vector;
        for (int i = team.lane; i < kRingSize; i += team.size) {
            const Vector offset = ring_offset(i);
            best = min_u64(best,
                           tile_key(pass, x, y, centre.x + 4 * offset.x, centre.y + 4 * offset.y));
        }
        best = team_min(team, best);
    }
    if (team.lane == 0)
        *hinted_match(pass->tiles, x, y, 0, 0) = match_of_key(best, pass->range, make_vector(0, 0));
}
