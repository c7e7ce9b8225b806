// The bodies of SubpelPass and BorrowPass.
//
// A team has one CU, and each lane one candidate vector at a time. Measuring the CU under it gives
// the SATD of all its PUs at once, so each PU chooses among every vector that any of them tries.

// A cost above its vector, so that the least key wins whichever lane holds it.
BW_KERNEL uint64_t hint_key(uint32_t cost, Vector vector) {
    return (uint64_t)cost << 32 | (uint32_t)(uint16_t)vector.y << 16 | (uint16_t)vector.x;
}

BW_KERNEL PuHint hint_of_key(uint64_t key) {
    const PuHint hint = {make_vector((int16_t)key, (int16_t)(key >> 16)), (uint32_t)(key >> 32)};
    return hint;
}

// One CU's search in one reference. `best` is the lane's own.
typedef struct CuSearch {
    Plane current, reference;
    Rectangle area;
    CostModel model;
    Predictors predictors;
    uint64_t best[kPusPerLargeCu];
} CuSearch;

BW_KERNEL uint32_t vector_cost(const CuSearch *search, Vector vector) {
    return (uint32_t)predicted_match(search->model, search->predictors, vector, 0).cost;
}

// Offers a vector to every PU, and returns the whole CU's SATD.
BW_KERNEL uint32_t offer_vector(CuSearch *search, Vector vector) {
    // The CU's quarters, top to bottom and left to right. An 8x8 CU fills the even ones.
    uint32_t rows[4] = {0, 0, 0, 0};
    uint32_t columns[4] = {0, 0, 0, 0};
    const Rectangle area = search->area;
    const int shift = floor_log2((uint32_t)area.width) - 2;
    for (int y = 0; y < area.height; y += kTileSize) {
        for (int x = 0; x < area.width; x += kTileSize) {
            const TileCells cells = tile_distortion(kSatd, search->current, search->reference,
                                                    area.x + x, area.y + y, vector);
            rows[y >> shift] += cells.cell[0] + cells.cell[1];
            rows[(y + kCellSize) >> shift] += cells.cell[2] + cells.cell[3];
            columns[x >> shift] += cells.cell[0] + cells.cell[2];
            columns[(x + kCellSize) >> shift] += cells.cell[1] + cells.cell[3];
        }
    }

    const uint32_t whole = rows[0] + rows[1] + rows[2] + rows[3];
    const uint32_t first_parts[kShapes - 1] = {rows[0] + rows[1], columns[0] + columns[1],
                                               rows[0],           whole - rows[3],
                                               columns[0],        whole - columns[3]};
    const uint32_t rate = vector_cost(search, vector);
    BW_UNROLL
    for (int pu = 0; pu < kPusPerLargeCu; ++pu) {
        const uint32_t first = pu == 0 ? 0 : first_parts[(pu - 1) / 2];
        const uint32_t distortion = pu % 2 == 1 ? first : whole - first;
        search->best[pu] = min_u64(search->best[pu], hint_key(distortion + rate, vector));
    }
    return whole;
}

BW_KERNEL int first_alike(BW_LOCAL const CandidateScratch *scratch, int index) {
    int first = 0;
    while (!same_vector(scratch->vectors[first], scratch->vectors[index]))
        ++first;
    return first;
}

// Offers the first `count` of scratch->vectors, which the lanes have just written; each once.
BW_KERNEL void offer_candidates(CuSearch *search, Team team, BW_LOCAL CandidateScratch *scratch,
                                int count) {
    team_sync(team);
    uint32_t distinct = 0;
    for (int i = 0; i < count; ++i)
        distinct |= (uint32_t)(first_alike(scratch, i) == i) << i;
    // Dealt out in turn, so that repeats leave no lane idle while another has two.
    while (distinct != 0) {
        int mine = -1;
        for (int lane = 0; lane < team.size && distinct != 0; ++lane) {
            const int next = floor_log2(distinct);
            distinct ^= 1U << next;
            mine = lane == team.lane ? next : mine;
        }
        if (mine >= 0)
            scratch->distortions[mine] = offer_vector(search, scratch->vectors[mine]);
    }
    team_sync(team);
}

BW_KERNEL void store_best(const CuSearch *search, Team team, CodingUnit cu, BW_GLOBAL PuHint *pus) {
    BW_UNROLL
    for (int pu = 0; pu < kPusPerLargeCu; ++pu) {
        const uint64_t key = team_min(team, search->best[pu]);
        if (team.lane == 0 && pu < pus_of_cu(cu.number))
            pus[cu.first_slot + pu] = hint_of_key(key);
    }
}

BW_KERNEL void refine_cu(const SubpelPass *pass, Team team, BW_LOCAL CandidateScratch *scratch,
                         int column, int number) {
    const int ctus = ctu_count(pass->slice.layout);
    const Searched reference = pass->references[column / ctus];
    const CodingUnit cu = coding_unit(pass->slice.layout, column % ctus, number);
    if (cu.index < 0)
        return;

    // Bits are free here: there is nothing yet to count them from.
    CuSearch search = {pass->slice.current, reference.plane,  cu.area,
                       {kSatd, 0},          {{0, 0}, {0, 0}}, {0}};
    for (int pu = 0; pu < kPusPerLargeCu; ++pu)
        search.best[pu] = UINT64_MAX;
    for (int pu = team.lane; pu < pus_of_cu(number); pu += team.size)
        scratch->vectors[pu] = reference.whole_pixels[cu.first_slot + pu].vector;
    offer_candidates(&search, team, scratch, pus_of_cu(number));

    for (int step = 2; step >= 1; --step) {
        const PuHint centre = hint_of_key(team_min(team, search.best[0]));
        for (int i = team.lane; i < kRingSize && centre.cost > 0; i += team.size)
            offer_vector(&search, make_vector(centre.vector.x + step * ring_offset(i).x,
                                              centre.vector.y + step * ring_offset(i).y));
    }
    store_best(&search, team, cu, reference.likest);
}

// The vector of the CU of this side at (x, y); `otherwise` if there is none.
BW_KERNEL Vector vector_of_cu(Layout layout, BW_GLOBAL const PuHint *pus, int x, int y, int side,
                              Vector otherwise) {
    const int index = side > kCtuSize ? -1 : cu_index_at(layout, x, y, side);
    return index < 0 ? otherwise : pus[first_slot_of_index(index)].vector;
}

// An 8x8 CU's vector follows the noise, so its 16x16 parent's is more like what gets coded.
BW_KERNEL Vector neighbour_vector(Layout layout, BW_GLOBAL const PuHint *pus, int x, int y,
                                  int side) {
    const Vector alike = vector_of_cu(layout, pus, x, y, side, make_vector(0, 0));
    return side > kTileSize ? alike : vector_of_cu(layout, pus, x, y, 2 * side, alike);
}

BW_KERNEL void borrow_vectors(const BorrowPass *pass, Team team, BW_LOCAL CandidateScratch *scratch,
                              int column, int number) {
    const Layout layout = pass->slice.layout;
    const Searched reference = pass->references[column / ctu_count(layout)];
    const CodingUnit cu = coding_unit(layout, column % ctu_count(layout), number);
    if (cu.index < 0)
        return;
    const int x = cu.area.x;
    const int y = cu.area.y;
    const int side = cu.area.width;
    BW_GLOBAL const PuHint *likest = reference.likest;

    CuSearch search = {pass->slice.current,
                       reference.plane,
                       cu.area,
                       {kSatd, pass->slice.bit_costs[qp_of(&pass->slice, cu.area)]},
                       {neighbour_vector(layout, likest, x - 1, y, side),
                        neighbour_vector(layout, likest, x, y - 1, side)},
                       {0}};
    BW_UNROLL
    for (int pu = 0; pu < kPusPerLargeCu; ++pu) {
        const PuHint own = likest[cu.first_slot + min_int(pu, pus_of_cu(number) - 1)];
        search.best[pu] = hint_key(own.cost + vector_cost(&search, own.vector), own.vector);
    }

    const Vector own = likest[cu.first_slot].vector;
    const int quarters = side > kTileSize ? 4 : 0;
    if (team.lane == 0) {
        scratch->vectors[0] = search.predictors.left;
        scratch->vectors[1] = search.predictors.above;
        scratch->vectors[2] = vector_of_cu(layout, likest, x, y, 2 * side, own);
        scratch->vectors[3] = neighbour_vector(layout, likest, x + side, y, side);
        scratch->vectors[4] = neighbour_vector(layout, likest, x, y + side, side);
        scratch->vectors[5] = make_vector(0, 0);
        for (int i = 0; i < quarters; ++i)
            scratch->vectors[6 + i] = vector_of_cu(layout, likest, x + i % 2 * side / 2,
                                                   y + i / 2 * side / 2, side / 2, own);
    }
    offer_candidates(&search, team, scratch, 6 + quarters);
    store_best(&search, team, cu, reference.cheapest);

    if (team.lane == 0) {
        const PuHint best = reference.cheapest[cu.first_slot];
        const uint32_t above = scratch->distortions[first_alike(scratch, 1)];
        const CuFit fit = {best.cost - vector_cost(&search, best.vector),
                           (uint32_t)min_u64(scratch->distortions[0], above),
                           scratch->distortions[first_alike(scratch, 2)]};
        reference.fits[cu.index] = fit;
    }
}
