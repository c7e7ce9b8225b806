// Reviewing: mends two kinds of vectors that match well enough for propagation to keep them.

#include "me_core/flow/repeats.inl"

#include "me_core/flow/noise.inl"

BW_KERNEL void review_group(const ReviewPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int group_x, int group_y) {
    (void)scratch;
    const int left = group_x * kGroupSide;
    const int top = group_y * kGroupSide;
    const Rectangle group = {left, top, min_int(kGroupSide, pass->source.columns - left),
                             min_int(kGroupSide, pass->source.rows - top)};
    resolve_repeats(pass, team, group);
    team_sync(team);
    settle_noise(pass, team, group);
}
