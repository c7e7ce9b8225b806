// The bodies of ScorePass and TriagePass.

// About the squared error, so that a few very bad tiles count for more than many fair ones.
BW_KERNEL void score_ctu(const ScorePass *pass, Team team, BW_LOCAL NoScratch *scratch, int ctu_x,
                         int ctu_y) {
    (void)scratch;
    uint64_t score = 0;
    for (int tile = team.lane; tile < kTilesPerCtu; tile += team.size) {
        const int x = ctu_x * kCtuSize + tile % 8 * kTileSize;
        const int y = ctu_y * kCtuSize + tile / 8 * kTileSize;
        if (x < pass->tiles.layout.width && y < pass->tiles.layout.height) {
            const uint64_t error =
                distortion_of(pass->model, *hinted_match(pass->tiles, x, y, 0, 0));
            score += pass->model.metric == kSsd ? error : error * error;
        }
    }
    score = team_sum(team, score);
    if (team.lane == 0)
        pass->scores[ctu_y * pass->grid.columns + ctu_x] = score;
}

BW_KERNEL void triage(const TriagePass *pass, Team team, BW_LOCAL NoScratch *scratch, int column,
                      int row) {
    (void)scratch;
    (void)column;
    (void)row;
    uint64_t total = 0;
    for (int ctu = team.lane; ctu < pass->ctus; ctu += team.size)
        total += pass->scores[ctu];
    const uint64_t limit = team_sum(team, total) / pass->ctus * pass->ratio;
    for (int ctu = team.lane; ctu < pass->ctus; ctu += team.size)
        pass->is_hard[ctu] = pass->scores[ctu] > limit;
}
