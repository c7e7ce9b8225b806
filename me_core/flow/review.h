// Reviewing: mends vectors in repeating texture and in noise, which match well enough for
// propagation to keep them. An item is a group of nodes.
#pragma once

#include "me_core/flow/noise.h"
#include "me_core/flow/repeats.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kReviewSide, 4);

typedef struct ReviewPass {
    Grid grid;
    Review review;
} ReviewPass;

BW_KERNEL void review_group(const ReviewPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int group_x, int group_y) {
    (void)scratch;
    const int left = group_x * kReviewSide;
    const int top = group_y * kReviewSide;
    const Rectangle group = {left, top, min_int(kReviewSide, pass->review.source.columns - left),
                             min_int(kReviewSide, pass->review.source.rows - top)};
    mend_repeats(&pass->review, team, group);
    team_sync(team);
    mend_noise(&pass->review, team, group);
}

BW_LOCKSTEP_PASS(ReviewPass, review_group, 32, NoScratch)

BW_NAMESPACE_END
