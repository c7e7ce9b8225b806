// The bodies of TallyPass, SummaryPass and ReportPass.

BW_KERNEL Rectangle clip_to_picture(Layout layout, Rectangle area) {
    const Rectangle clipped = {area.x, area.y, min_int(area.width, layout.width - area.x),
                               min_int(area.height, layout.height - area.y)};
    return clipped;
}

BW_KERNEL uint32_t vector_length(Vector vector) {
    const uint32_t scale = kMotionUnitsPerPixel / 4;
    const uint32_t square = (uint32_t)(vector.x * vector.x + vector.y * vector.y) * scale * scale;
    const uint32_t root = floor_sqrt(square);
    return root + (square - root * root > root);
}

BW_KERNEL void tally_ctu(const TallyPass *pass, Team team, BW_LOCAL NoScratch *scratch, int column,
                         int ctu) {
    (void)scratch;
    (void)column;
    Tally tally = {0, 0};
    for (int i = team.lane; i < pass->partitions[ctu].listed_count; i += team.size) {
        const ListedUnit listed = listed_unit(pass->layout, pass->partitions, ctu, i);
        if (listed.chosen) {
            const Rectangle area = clip_to_picture(pass->layout, listed.unit.area);
            const Match match = pass->matches[listed.index];
            tally.motion += (uint64_t)vector_length(match.vector) * area.width * area.height;
            tally.distortion += distortion_of(pass->model, match);
        }
    }
    tally.motion = team_sum(team, tally.motion);
    tally.distortion = team_sum(team, tally.distortion);
    if (team.lane == 0)
        pass->tallies[ctu] = tally;
}

BW_KERNEL void summarise(const SummaryPass *pass, Team team, BW_LOCAL SummaryScratch *scratch,
                         int column, int row) {
    (void)column;
    (void)row;
    const int run = divide_up(pass->ctus, team.size);
    const int first = team.lane * run;
    const int last = min_int(first + run, pass->ctus);

    Tally tally = {0, 0};
    int count = 0;
    for (int ctu = first; ctu < last; ++ctu) {
        count += pass->partitions[ctu].listed_count;
        tally.motion += pass->tallies[ctu].motion;
        tally.distortion += pass->tallies[ctu].distortion;
    }
    scratch->lane_counts[team.lane] = count;
    tally.motion = team_sum(team, tally.motion);
    tally.distortion = team_sum(team, tally.distortion);
    team_sync(team);

    int position = 0;
    for (int lane = 0; lane < team.lane; ++lane)
        position += scratch->lane_counts[lane];
    for (int ctu = first; ctu < last; ++ctu) {
        pass->first_blocks[ctu] = position;
        position += pass->partitions[ctu].listed_count;
    }
    if (team.lane == team.size - 1) {
        pass->summary->tally = tally;
        pass->summary->blocks_per_direction = position;
    }
}

BW_KERNEL void report_ctu(const ReportPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                          int direction, int ctu) {
    (void)scratch;
    const Layout layout = pass->layout;
    const int first_of_direction = direction * pass->summary->blocks_per_direction;
    for (int i = team.lane; i < pass->partitions[ctu].listed_count; i += team.size) {
        const ListedUnit listed = listed_unit(layout, pass->partitions, ctu, i);
        const Rectangle area = clip_to_picture(layout, listed.unit.area);
        const int reference = best_reference(&pass->tables, direction, listed.index);
        const Match match = pass->tables.matches[reference][listed.index];
        const Block block = {(uint16_t)area.x,
                             (uint16_t)area.y,
                             (uint8_t)area.width,
                             (uint8_t)area.height,
                             (uint8_t)listed.unit.cu_size,
                             (uint8_t)listed.unit.part_mode,
                             match.vector,
                             pass->tables.distances[reference],
                             listed.chosen,
                             0,
                             distortion_of(pass->model, match),
                             match.cost};
        // A fixed grid goes in the picture's raster order, so that it reshapes into an array.
        const int place = layout.block
                              ? area.y / layout.block * divide_up(layout.width, layout.block) +
                                    area.x / layout.block
                              : pass->first_blocks[ctu] + i;
        pass->blocks[first_of_direction + place] = block;
    }
}
