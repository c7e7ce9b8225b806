// How far the pictures bear out an area's vector. It needs only luma, and so serves every search.
#pragma once

#include "me_core/cost.h"
#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kFullAgreement, 256);
BW_CONSTANT(kAgreementSide, 4); // Gradients are compared on a lattice of this side.
BW_CONSTANT(kAgreementPoints, kAgreementSide *kAgreementSide);
BW_CONSTANT(kFaintCorner, 24); // Gradients with this sum of squares across one another count half.

// 0 to kFullAgreement. It is the squared correlation of the gradients, which is low where the area
// is hidden, leaves the picture or holds only noise. It is less again unless they point in two
// directions. The planes have 8 bits, `area` lies in them, and the vector is in whole pixels.
//
// Noise has gradients in every direction too. So `noise_share` 16ths of what does not correlate are
// not counted as such.
BW_KERNEL int agreement_of(Team team, Plane current, Plane reference, Rectangle area, int mv_x,
                           int mv_y, int noise_share) {
    const int across = clamp_int(min_int(area.width, area.height) / 8, 1, 4);
    const int down = across * current.stride;
    int xx = 0, xy = 0, yy = 0, shared = 0, theirs = 0;
    BW_UNROLL
    for (int i = team.lane; i < kAgreementPoints; i += team.size) {
        const int x = area.x + (2 * (i % kAgreementSide) + 1) * area.width / (2 * kAgreementSide);
        const int y = area.y + (2 * (i / kAgreementSide) + 1) * area.height / (2 * kAgreementSide);
        BW_GLOBAL const uint8_t *here = row8(current, y) + x;
        const int gradient_x = here[across] - here[-across];
        const int gradient_y = here[down] - here[-down];
        xx += gradient_x * gradient_x;
        xy += gradient_x * gradient_y;
        yy += gradient_y * gradient_y;

        const int match_x = clamp_int(x + mv_x, 0, reference.width - 1);
        const int match_y = clamp_int(y + mv_y, 0, reference.height - 1);
        const bool stays = match_x == x + mv_x && match_y == y + mv_y;
        BW_GLOBAL const uint8_t *there = row8(reference, match_y) + match_x;
        const int other_x = there[across] - there[-across];
        const int other_y = there[down] - there[-down];
        shared += stays ? gradient_x * other_x + gradient_y * other_y : 0;
        theirs += other_x * other_x + other_y * other_y;
    }
    xx = (int)team_sum(team, (uint32_t)xx);
    xy = (int)team_sum(team, (uint32_t)xy);
    yy = (int)team_sum(team, (uint32_t)yy);
    shared = max_int((int)team_sum(team, (uint32_t)shared), 0);
    theirs = (int)team_sum(team, (uint32_t)theirs);

    // The determinant over the trace is about the lesser eigenvalue.
    const int corner = (int)(((int64_t)xx * yy - (int64_t)xy * xy) / (xx + yy + 1));
    const int correlation = 2 * kFullAgreement * shared / (xx + yy + theirs + 1);
    const int signal =
        max_int(corner - max_int(xx + yy + theirs - 2 * shared, 0) * noise_share / 16, 0);
    return correlation * correlation / kFullAgreement * signal / (corner + kFaintCorner);
}

BW_NAMESPACE_END
