// Decides from the cut windows how likely a cut is.
//
// A cut needs two things: that the picture has changed, and that neither
// motion nor lighting explains the change. Windows that have not changed explain nothing, so a
// banner, a caption or bars cannot hide a cut.
//
// The constants were fitted to films like those of bench/cuts, with other seeds, and to generated
// pictures of clouds and noise.
#pragma once

#include "me_core/cut/compare.h"

BW_NAMESPACE_BEGIN(bw::me)

// There is one item.
typedef struct CutScorePass {
    Grid grid;
    BW_GLOBAL const CutWindow *windows;
    BW_GLOBAL const MeanColour *colour;
    BW_GLOBAL const MeanColour *reference_colour;
    BW_GLOBAL int32_t *score; // Out: 0 to kFullCutScore.
    int window_count;
    int least_change; // On the scale of 16 bits. Rounding and compression may cause anything less.
    int text_change;  // On the same scale. Noise never changes a window this much, but text does.
} CutScorePass;

// A window's change stands out from noise if it is this many 16ths of its fine change; white noise
// gives 1. It must also be this many 16ths of the window's contrast.
BW_CONSTANT(kAboveNoise, 9);
BW_CONSTANT(kAboveContrast, 2);
// Text changes finely too, but this many times as much as the quietest windows do.
BW_CONSTANT(kAboveQuiet, 4);
// On a screen, where this many hundredths of the samples are equal, faint text counts too: a
// window with so many equal samples, whose others differ by so many times the least change.
BW_CONSTANT(kScreenShare, 60);
BW_CONSTANT(kTextGround, 100);
BW_CONSTANT(kFaintText, 4);

// A pattern has only moved if its motion leaves this many times less change.
BW_CONSTANT(kFollowedGain, 6);

// In unrelated pictures of one kind of texture, scans agree this often, in 256ths.
BW_CONSTANT(kChanceAgreement, 24);

// What is just enough for a cut: the thousandths of the picture's content that show a new pattern,
// or the 8-bit steps by which brightness and colour have changed.
BW_CONSTANT(kEnoughNewPattern, 260);
BW_CONSTANT(kEnoughNewColour, 28);

// What is just enough against a cut, in thousandths of the changed windows' detail or area.
BW_CONSTANT(kEnoughMoving, 44);
BW_CONSTANT(kEnoughAtRest, 330);
BW_CONSTANT(kEnoughRelit, 240);
// Fast action leaves little that matches, but the broad layout of light and dark stays. So a like
// layout counts towards kEnoughMoving, by this many 16ths of its likeness. It is never enough
// alone, since unrelated shots may share a wall or a horizon: its part ends at so many 256ths.
BW_CONSTANT(kLayoutWeight, 25);
BW_CONSTANT(kMostFromLayout, 200);
BW_CONSTANT(kMostEqualSamples, 40); // A window with more lies partly under a bar or a banner.
// A scrolling ticker is never enough alone either: its part ends at so many 256ths.
BW_CONSTANT(kMostFromTicker, 100);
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
    int64_t content;     // The area that is not blank...
    int64_t new_pattern; // ...its part that shows something new...
    int64_t kept;        // ...and its part whose pattern has stayed.
    // Of the windows that have changed:
    int64_t coarse_change;    // Weighted by area.
    int64_t patterned, relit; // Areas: with a pattern in both pictures, and with the same one.
    int64_t at_rest;          // Detail that matches in place, under another light.
    int64_t detail, moving;   // Detail that does not match in place, and its part that has moved...
    int64_t ticker;           // ...but for that which may be a ticker's.
} CutSums;

// Over the changed windows that nothing covers.
typedef struct LayoutSums {
    int64_t count;
    int64_t ours, theirs, squares; // Of the brightness in both pictures.
    int64_t change;
} LayoutSums;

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

BW_KERNEL bool is_screen(const CutScorePass *pass, Team team) {
    uint32_t equal = 0;
    for (int i = team.lane; i < pass->window_count; i += team.size)
        equal += (uint32_t)pass->windows[i].change.equal;
    return 100 * (int)team_sum(team, equal) >=
           kScreenShare * pass->window_count * kCutWindowSize * kCutWindowSize;
}

BW_KERNEL void add_to_layout(LayoutSums *sums, WindowChange change) {
    const int64_t ours = change.mean;
    const int64_t theirs = change.reference_mean;
    sums->count += 1;
    sums->ours += ours;
    sums->theirs += theirs;
    sums->squares += ours * ours + theirs * theirs + change.variance + change.reference_variance;
    sums->change += change.coarse;
}

// 256 for equal layouts, and 0 or less for unrelated ones. Under a fifth of the windows count less.
BW_KERNEL int layout_likeness(Team team, LayoutSums sums, int windows) {
    const int64_t count = signed_team_sum(team, sums.count);
    const int64_t ours = signed_team_sum(team, sums.ours);
    const int64_t theirs = signed_team_sum(team, sums.theirs);
    const int64_t squares = signed_team_sum(team, sums.squares);
    const int64_t change = signed_team_sum(team, sums.change);
    const int64_t spread = count ? squares - (ours * ours + theirs * theirs) / count : 0;
    if (spread <= change)
        return 0;
    return (int)(256 * (spread - change) / spread) * min_int(5 * (int)count, windows) / windows;
}

BW_KERNEL void add_cut_window(CutSums *sums, LayoutSums *layout, CutWindow window, int64_t least,
                              int64_t text) {
    const WindowChange change = window.change;
    const int64_t ours = change.variance;
    const int64_t theirs = change.reference_variance;
    const int64_t covariance = change.covariance;
    const int64_t noise = least + (int64_t)change.fine * kAboveNoise / 16;
    const int64_t slight = (ours + theirs) * kAboveContrast / 16;

    const int moving = window.match.moving * (window.match.agreement - kChanceAgreement) / 256;
    sums->area += window.area;
    if (window.may_be_ticker && 4 * moving > window.match.detail) {
        sums->ticker += moving;
        return;
    }

    // The part of the coarse change that no gain and offset account for.
    const int64_t reshaped =
        2 * ((int64_t)floor_sqrt((uint32_t)ours) * floor_sqrt((uint32_t)theirs) - covariance);
    const bool has_new_pattern = (reshaped > noise && reshaped > slight) || change.fine > text;
    const bool is_followed =
        (int64_t)change.moved * kFollowedGain < (int64_t)change.coarse + change.fine;
    sums->new_pattern += has_new_pattern && !is_followed ? window.area : 0;
    const int content = has_new_pattern || ours > noise || theirs > noise ? window.area : 0;
    sums->content += content;
    const bool is_unchanged = !has_new_pattern && change.coarse <= noise + slight;
    sums->kept +=
        is_unchanged || (!has_new_pattern && ours > noise && theirs > noise) ? content : 0;
    if (is_unchanged)
        return;
    sums->coarse_change += (int64_t)change.coarse * window.area;

    // Light changes a window's brightest part, and all of it if the pattern stays quite the same. A
    // part that stays as it was is a caption or a bar.
    const bool is_lit = change.peak > change.coarse / 64;
    const bool is_all_lit = change.least > change.coarse / 64;
    const int64_t product = ours * theirs;
    const bool is_same_pattern = covariance > 0 && covariance * covariance > product - product / 16;
    if (8 * ours > least && 8 * theirs > least) {
        sums->patterned += window.area;
        sums->relit += is_all_lit && is_same_pattern ? window.area : 0;
    }
    if (change.equal < kMostEqualSamples && !is_same_pattern)
        add_to_layout(layout, change);
    sums->detail += window.match.detail - window.match.at_rest;
    sums->at_rest += is_lit ? window.match.at_rest : 0;
    sums->moving += window.may_be_ticker ? 0 : moving;
    sums->ticker += window.may_be_ticker ? moving : 0;
}

BW_KERNEL CutSums sum_cut_windows(const CutScorePass *pass, Team team, LayoutSums *layout) {
    const int64_t least = (int64_t)pass->least_change * pass->least_change;
    const int64_t text =
        (int64_t)pass->text_change * pass->text_change + kAboveQuiet * quiet_change(pass, team);
    const bool on_screen = is_screen(pass, team);
    CutSums sums = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    for (int i = team.lane; i < pass->window_count; i += team.size) {
        const CutWindow window = pass->windows[i];
        const bool may_be_faint = on_screen && window.change.equal >= kTextGround;
        add_cut_window(&sums, layout, window, least,
                       may_be_faint ? least * kFaintText * kFaintText : text);
    }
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
    sums.ticker = signed_team_sum(team, sums.ticker);
    return sums;
}

// part / whole over `enough` thousandths, in 256ths.
BW_KERNEL int64_t share_of_enough(int64_t part, int64_t whole, int enough) {
    return part * 1000 * 256 / ((whole + 1) * enough);
}

BW_KERNEL void score_cut_windows(const CutScorePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                                 int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    LayoutSums layout = {0, 0, 0, 0, 0};
    const CutSums sums = sum_cut_windows(pass, team, &layout);
    const int likeness = layout_likeness(team, layout, pass->window_count);
    if (team.lane != 0)
        return;

    const int64_t area = sums.area;
    const int64_t detail =
        sums.detail + area * kFullDetail * kDetailPrior / ((int64_t)kWindowArea * 1000);
    const int64_t new_pattern = share_of_enough(
        sums.new_pattern, sums.content + area * kContentPrior / 1000, kEnoughNewPattern);
    const int64_t kept =
        share_of_enough(sums.kept, sums.content + area * kKeptPrior / 1000, kEnoughKept);
    const int64_t ticker = share_of_enough(max_i64(sums.ticker, 0), detail, kEnoughMoving);
    const int64_t moving = share_of_enough(max_i64(sums.moving, 0), detail, kEnoughMoving) +
                           min_int(likeness * kLayoutWeight / 16, kMostFromLayout) +
                           (ticker < kMostFromTicker ? ticker : kMostFromTicker);
    const int64_t at_rest = share_of_enough(sums.at_rest, detail + sums.at_rest, kEnoughAtRest);
    const int64_t relit =
        share_of_enough(sums.relit, sums.patterned + area * kRelitPrior / 1000, kEnoughRelit);

    // These are squares, and so 65536 where they are just enough.
    const int64_t blue = pass->colour->blue - pass->reference_colour->blue;
    const int64_t red = pass->colour->red - pass->reference_colour->red;
    const int64_t new_colour = (sums.coarse_change / area + blue * blue + red * red) /
                               ((int64_t)kEnoughNewColour * kEnoughNewColour);
    const int64_t change = max_i64(new_colour, new_pattern * new_pattern);
    const int64_t against =
        max_i64(kept * kept, moving * moving + at_rest * at_rest + relit * relit);

    *pass->score = min_int((int)(kFullCutScore * change / (65536 + change)),
                           (int)(kFullCutScore * (int64_t)65536 / (65536 + against)));
}

BW_LOCKSTEP_PASS(CutScorePass, score_cut_windows, 32, NoScratch)

BW_NAMESPACE_END
