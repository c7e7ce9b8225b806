// The passes that build a pyramid.

BW_KERNEL int binomial(int a, int b, int c, int d) {
    return a + 3 * (b + c) + d;
}

BW_KERNEL uint8_t halved_sample(BW_LOCAL const uint16_t *columns) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): halve_strip() has filled them.
    return (uint8_t)((uint16_t)(binomial(columns[0], columns[1], columns[2], columns[3]) + 32) >>
                     6);
}

// Filters the columns, then the row. A strip in the margin needs only the picture's edge.
BW_KERNEL void halve_strip(const HalvePass *pass, Team team, BW_LOCAL uint16_t *columns, int left,
                           int y, BW_GLOBAL uint8_t *BW_RESTRICT out) {
    const int first = clamp_int(left, 0, pass->target.width - 1);
    const int last = clamp_int(left + kStripWidth - 1, 0, pass->target.width - 1);
    const int stride = pass->source.stride;
    BW_GLOBAL const uint8_t *in = row8(pass->source, 2 * y) + 2 * first - 1;
    for (int i = team.lane; i < 2 * (last - first) + 4; i += team.size)
        columns[i] = (uint16_t)binomial(in[i - stride], in[i], in[i + stride], in[i + 2 * stride]);
    team_sync(team);
    if (last - first == kStripWidth - 1) { // With no clamp it vectorises.
        for (int i = team.lane; i < kStripWidth; i += team.size)
            out[i] = halved_sample(columns + 2 * i);
    } else {
        for (int i = team.lane; i < kStripWidth; i += team.size)
            out[i] = halved_sample(columns + 2 * (clamp_int(left + i, first, last) - first));
    }
}

BW_KERNEL void halve_plane(const HalvePass *pass, Team team, BW_LOCAL HalveScratch *scratch,
                           int strip, int row) {
    const int left = strip * kStripWidth - kPlaneMargin;
    const int y = row - kPlaneMargin;
    halve_strip(pass, team, scratch->columns, left, clamp_int(y, 0, pass->target.height - 1),
                row8(pass->target, y) + left);
}

BW_KERNEL void write_slopes(Team team, BW_GLOBAL const uint8_t *in, int stride, int count,
                            int16_t faint, BW_GLOBAL uint8_t *BW_RESTRICT out) {
    BW_GLOBAL const uint8_t *above = in - stride;
    BW_GLOBAL const uint8_t *below = in + stride;
    for (int i = team.lane; i < count; i += team.size) {
        const int16_t falling = (int16_t)(below[i + 1] - above[i - 1]);
        const int16_t rising = (int16_t)(above[i + 1] - below[i - 1]);
        const int16_t x = (int16_t)(falling + rising + 2 * (in[i + 1] - in[i - 1]));
        const int16_t y = (int16_t)(falling - rising + 2 * (below[i] - above[i]));
        const int16_t length = (int16_t)(abs_int(x) + abs_int(y) + faint);
        // 127 * 256 / length, rounded down. Vector units divide only floats; the added half keeps
        // the quotient so far from a whole number that no device's rounding can change the result.
        const int16_t scale = (int16_t)(32512.5F / (float)length);
        out[2 * i] = (uint8_t)(kFlatSlope + ((int16_t)(x * scale + 128) >> 8));
        out[2 * i + 1] = (uint8_t)(kFlatSlope + ((int16_t)(y * scale + 128) >> 8));
    }
}

BW_KERNEL void find_slopes(const SlopePass *pass, Team team, BW_LOCAL NoScratch *scratch, int strip,
                           int row) {
    (void)scratch;
    int index = 0;
    for (; row >= slope_rows(pass->levels[index]); ++index)
        row -= slope_rows(pass->levels[index]);
    const Level level = pass->levels[index];
    const int x = strip * kStripWidth - kSlopeMargin;
    const int y = row - kSlopeMargin;
    const int count = min_int(kStripWidth, level.luma.width + kSlopeMargin - x);
    if (count > 0)
        write_slopes(team, row8(level.luma, y) + x, level.luma.stride, count,
                     (int16_t)pass->curve->faint_gradient, slopes_at(level, x, y));
}
