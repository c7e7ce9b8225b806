// The body of CutScorePass. A cut needs two things: that the picture has changed, and that neither
// motion nor lighting explains the change. Windows that have not changed explain nothing, so a
// banner, a caption or bars cannot hide a cut.
//
// The constants were fitted to films like those of bench/cuts, with other seeds, and to generated
// pictures of clouds and noise.

// A window's change stands out from noise if it is this many 16ths of its fine change; white noise
// gives 1. It must also be this many 16ths of the window's contrast.
BW_CONSTANT(kAboveNoise, 9);
BW_CONSTANT(kAboveContrast, 2);
// Text changes finely too, but this many times as much as the quietest windows do.
BW_CONSTANT(kAboveQuiet, 4);

// What is just enough for a cut: the thousandths of the picture's content that show a new pattern,
// or the 8-bit steps by which brightness and colour have changed.
BW_CONSTANT(kEnoughNewPattern, 260);
BW_CONSTANT(kEnoughNewColour, 28);

// What is just enough against a cut, in thousandths of the changed windows' detail or area.
BW_CONSTANT(kEnoughMoving, 47);
BW_CONSTANT(kEnoughAtRest, 330);
BW_CONSTANT(kEnoughRelit, 240);
// A banner that appears is no cut, since this many thousandths of the content keep their pattern.
BW_CONSTANT(kEnoughKept, 500);

// A few windows prove little. So each of those shares counts this many thousandths of a picture
// as well, with nothing in them.
BW_CONSTANT(kContentPrior, 180);
BW_CONSTANT(kKeptPrior, 150);
BW_CONSTANT(kDetailPrior, 20);
BW_CONSTANT(kRelitPrior, 250);

typedef struct CutSums {
    int64_t area;
    int64_t content,
        new_pattern;       // Areas: that which is not blank, and that which shows new things.
    int64_t kept;          // The content whose pattern has stayed.
    int64_t coarse_change; // By area.
    // Of the windows that have changed:
    int64_t patterned, relit; // Areas: with a pattern in both pictures, and with the same one.
    int64_t at_rest;          // Detail that matches in place, under another light.
    int64_t detail, moving;   // That which does not match in place, and its part that has moved.
} CutSums;

// The mean fine change of the windows that have no more than the mean.
BW_KERNEL int64_t quiet_change(const CutScorePass *pass, Team team) {
    int64_t mean = UINT32_MAX;
    for (int round = 0; round < 2; ++round) {
        int64_t sum = 0;
        int64_t count = 0;
        for (int i = team.lane; i < pass->window_count; i += team.size) {
            const int64_t fine = pass->windows[i].change.fine;
            sum += fine <= mean ? fine : 0;
            count += fine <= mean;
        }
        sum = signed_team_sum(team, sum);
        mean = sum / signed_team_sum(team, count);
    }
    return mean;
}

BW_KERNEL void add_cut_window(CutSums *sums, CutWindow window, int64_t least, int64_t text) {
    const WindowChange change = window.change;
    const int64_t ours = change.variance;
    const int64_t theirs = change.reference_variance;
    const int64_t covariance = change.covariance;
    const int64_t noise = least + (int64_t)change.fine * kAboveNoise / 16;
    const int64_t slight = (ours + theirs) * kAboveContrast / 16;

    // The part of the coarse change that no gain and offset account for.
    const int64_t reshaped =
        2 * ((int64_t)floor_sqrt((uint32_t)ours) * floor_sqrt((uint32_t)theirs) - covariance);
    const bool has_new_pattern = (reshaped > noise && reshaped > slight) || change.fine > text;
    sums->area += window.area;
    sums->coarse_change += (int64_t)change.coarse * window.area;
    sums->new_pattern += has_new_pattern ? window.area : 0;
    const int content = has_new_pattern || ours > noise || theirs > noise ? window.area : 0;
    sums->content += content;
    const bool is_unchanged = !has_new_pattern && change.coarse <= noise + slight;
    sums->kept +=
        is_unchanged || (!has_new_pattern && ours > noise && theirs > noise) ? content : 0;
    if (is_unchanged)
        return;

    // Light changes a window's brightest part, and all of it if the pattern stays quite the same. A
    // part that stays as it was is a caption or a bar.
    const bool is_lit = change.peak > change.coarse / 64;
    const bool is_all_lit = change.least > change.coarse / 64;
    if (8 * ours > least && 8 * theirs > least) {
        const int64_t product = ours * theirs;
        const bool is_relit =
            is_all_lit && covariance > 0 && covariance * covariance > product - product / 16;
        sums->patterned += window.area;
        sums->relit += is_relit ? window.area : 0;
    }
    sums->detail += window.match.detail - window.match.at_rest;
    sums->at_rest += is_lit ? window.match.at_rest : 0;
    sums->moving += window.match.moving * window.match.agreement / 256;
}

BW_KERNEL CutSums sum_cut_windows(const CutScorePass *pass, Team team) {
    const int64_t least = (int64_t)pass->least_change * pass->least_change;
    const int64_t text =
        (int64_t)pass->text_change * pass->text_change + kAboveQuiet * quiet_change(pass, team);
    CutSums sums = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    for (int i = team.lane; i < pass->window_count; i += team.size)
        add_cut_window(&sums, pass->windows[i], least, text);
    sums.area = signed_team_sum(team, sums.area);
    sums.content = signed_team_sum(team, sums.content);
    sums.new_pattern = signed_team_sum(team, sums.new_pattern);
    sums.kept = signed_team_sum(team, sums.kept);
    sums.coarse_change = signed_team_sum(team, sums.coarse_change);
    sums.patterned = signed_team_sum(team, sums.patterned);
    sums.relit = signed_team_sum(team, sums.relit);
    sums.detail = signed_team_sum(team, sums.detail);
    sums.at_rest = signed_team_sum(team, sums.at_rest);
    sums.moving = signed_team_sum(team, sums.moving);
    return sums;
}

// The square of part / whole over `enough` thousandths, in 65536ths.
BW_KERNEL int64_t squared_share(int64_t part, int64_t whole, int enough) {
    const int64_t ratio = part * 1000 * 256 / ((whole + 1) * enough);
    return ratio * ratio;
}

BW_KERNEL void score_cut_windows(const CutScorePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                                 int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    const CutSums sums = sum_cut_windows(pass, team);
    if (team.lane != 0)
        return;

    // `change`, `kept` and `explained` are 65536 where they are just enough.
    const int64_t blue = pass->colour->blue - pass->reference_colour->blue;
    const int64_t red = pass->colour->red - pass->reference_colour->red;
    const int64_t new_colour = (sums.coarse_change / sums.area + blue * blue + red * red) /
                               ((int64_t)kEnoughNewColour * kEnoughNewColour);
    const int64_t new_pattern = squared_share(
        sums.new_pattern, sums.content + sums.area * kContentPrior / 1000, kEnoughNewPattern);
    const int64_t change = new_colour > new_pattern ? new_colour : new_pattern;

    const int64_t detail =
        sums.detail + sums.area * kFullDetail * kDetailPrior / ((int64_t)kWindowArea * 1000);
    const int64_t kept =
        squared_share(sums.kept, sums.content + sums.area * kKeptPrior / 1000, kEnoughKept);
    const int64_t explained =
        squared_share(sums.moving, detail, kEnoughMoving) +
        squared_share(sums.at_rest, detail + sums.at_rest, kEnoughAtRest) +
        squared_share(sums.relit, sums.patterned + sums.area * kRelitPrior / 1000, kEnoughRelit);

    const int64_t against = kept > explained ? kept : explained;
    *pass->score = min_int((int)(kFullCutScore * change / (65536 + change)),
                           (int)(kFullCutScore * (int64_t)65536 / (65536 + against)));
}
