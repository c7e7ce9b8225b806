// The bodies of SettlePass, SpreadPass, RefinePass and MeasurePass.

BW_KERNEL void settle_references(const SettlePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                                 int column, int ctu) {
    (void)scratch;
    (void)column;
    for (int index = ctu * pass->slots + team.lane; index < (ctu + 1) * pass->slots;
         index += team.size)
        pass->settled[index] = (uint8_t)best_reference(&pass->tables, pass->direction, index);
}

BW_KERNEL int cell_in_picture(Layout layout, int x, int y) {
    return y / kCellSize * layout.ctu_columns * (kCtuSize / kCellSize) + x / kCellSize;
}

BW_KERNEL void spread_vectors(const SpreadPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                              int ctu_x, int ctu_y) {
    (void)scratch;
    const int ctu = ctu_y * pass->grid.columns + ctu_x;
    const int across = kCtuSize / kCellSize;
    for (int cell = team.lane; cell < kCellsPerCtu; cell += team.size) {
        const int x = ctu_x * kCtuSize + cell % across * kCellSize;
        const int y = ctu_y * kCtuSize + cell / across * kCellSize;
        if (x >= pass->layout.width || y >= pass->layout.height)
            continue;
        const int index = ctu * pass->layout.slots + pass->partitions[ctu].cell_slots[cell];
        const int reference = best_reference(&pass->tables, pass->direction, index);
        pass->cell_vectors[cell_in_picture(pass->layout, x, y)] =
            pass->tables.matches[reference][index].vector;
    }
}

// HEVC's spatial candidates A1 and B1: left of the last row, and above the last column.
BW_KERNEL Predictors predictors_of(const ListedMatches *blocks, int ctu, Rectangle area) {
    Predictors predictors = {{0, 0}, {0, 0}};
    if (blocks->predictors) {
        predictors.left = predictors.above = blocks->predictors[ctu];
        return predictors;
    }
    const int right = min_int(area.x + area.width, blocks->layout.width) - 1;
    const int bottom = min_int(area.y + area.height, blocks->layout.height) - 1;
    if (area.x > 0)
        predictors.left = blocks->cell_vectors[cell_in_picture(blocks->layout, area.x - 1, bottom)];
    if (area.y > 0)
        predictors.above = blocks->cell_vectors[cell_in_picture(blocks->layout, right, area.y - 1)];
    return predictors;
}

BW_KERNEL Match predicted_match(CostModel model, Predictors predictors, Vector vector,
                                uint64_t distortion) {
    const int bits =
        min_int(vector_bits(vector, predictors.left), vector_bits(vector, predictors.above));
    return make_match(model, vector, bits, distortion);
}

// The cheapest of `before` and the first `count` of scratch->vectors, which the lanes have just
// written. Among equals the zero vector wins, then the earliest.
BW_KERNEL Match try_vectors(const ListedMatches *blocks, Team team, BW_LOCAL RefineScratch *scratch,
                            Rectangle area, Predictors predictors, int count, Match before) {
    for (int i = team.lane; i < count; i += team.size)
        scratch->distortions[i] = 0;
    team_sync(team);
    for (int work = team.lane; work < count * tiles_of(area); work += team.size) {
        const int i = work % count;
        team_add(&scratch->distortions[i],
                 tile_share(blocks->model.metric, blocks->current, blocks->reference, area,
                            work / count, scratch->vectors[i]));
    }
    team_sync(team);
    Match best = before;
    for (int i = 0; i < count; ++i) {
        const Vector vector = scratch->vectors[i];
        const Match match =
            predicted_match(blocks->model, predictors, vector, scratch->distortions[i]);
        if (match.cost < best.cost || (match.cost == best.cost && vector.x == 0 && vector.y == 0))
            best = match;
    }
    team_sync(team);
    return best;
}

BW_KERNEL void refine_block(const RefinePass *pass, Team team, BW_LOCAL RefineScratch *scratch,
                            int position, int ctu) {
    const ListedMatches *blocks = &pass->blocks;
    if (position >= blocks->partitions[ctu].listed_count)
        return;
    const ListedUnit listed = listed_unit(blocks->layout, blocks->partitions, ctu, position);
    if (!listed.chosen)
        return;
    const Rectangle area = listed.unit.area;
    const Predictors predictors = predictors_of(blocks, ctu, area);

    const Match own = blocks->matches[listed.index];
    Match best =
        predicted_match(blocks->model, predictors, own.vector, distortion_of(blocks->model, own));

    // A caller's predictor may be finer, or longer, than the options allow.
    const int grid = -pass->last_step;
    for (int i = team.lane; i < 2; i += team.size) {
        const Vector predictor = i == 0 ? predictors.left : predictors.above;
        scratch->vectors[i] = clamp_vector(predictor.x & grid, predictor.y & grid, pass->range);
    }
    best = try_vectors(blocks, team, scratch, area, predictors, 2, best);

    for (int step = pass->first_step; step >= pass->last_step; step /= 2) {
        for (int i = team.lane; i < kRingSize; i += team.size) {
            const Vector offset = ring_offset(i);
            scratch->vectors[i] = clamp_vector(best.vector.x + offset.x * step,
                                               best.vector.y + offset.y * step, pass->range);
        }
        best = try_vectors(blocks, team, scratch, area, predictors, kRingSize, best);
    }
    if (team.lane == 0)
        blocks->matches[listed.index] = best;
}

BW_KERNEL void measure_block(const MeasurePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                             int position, int ctu) {
    (void)scratch;
    const ListedMatches *blocks = &pass->blocks;
    if (position >= blocks->partitions[ctu].listed_count)
        return;
    const ListedUnit listed = listed_unit(blocks->layout, blocks->partitions, ctu, position);
    const Rectangle area = listed.unit.area;
    const Vector vector = blocks->matches[listed.index].vector;

    uint64_t distortion = 0;
    for (int tile = team.lane; tile < tiles_of(area); tile += team.size)
        distortion += tile_share(blocks->model.metric, blocks->current, blocks->reference, area,
                                 tile, vector);
    distortion = team_sum(team, distortion);
    if (team.lane == 0)
        blocks->matches[listed.index] =
            predicted_match(blocks->model, predictors_of(blocks, ctu, area), vector, distortion);
}
