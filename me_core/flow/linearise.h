// Linearising: the change between a window and its match is explained by a small shift, a gain and
// an offset. The last two are eliminated, which leaves a constraint on the shift that fades and
// flashes do not move. An item is a node.
#pragma once

#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

// The normal equations of Lucas and Kanade, (xx xy; xy yy) * vector = (x, y), weighted by how well
// the window matches. The right side wraps around; only differences from it are used.
typedef struct Constraint {
    int32_t xx, xy, yy;
    uint32_t x, y;
    Vector measured_at;
} Constraint;

typedef struct LinearisePass {
    Grid grid;
    LevelPair pair;
    Flow flow;
    bool is_update; // Whether `constraints` are there already, to be kept while they hold.
    BW_GLOBAL Constraint *constraints; // Out, one a node.
} LinearisePass;

typedef struct LineariseScratch {
    int16_t gradient_x[kWindowArea], gradient_y[kWindowArea];
    int16_t brightness[kWindowArea], change[kWindowArea];
    int16_t skew[4]; // Or all the teams of a warp would use the same banks.
} LineariseScratch;

BW_CONSTANT(kSubsampleBits, 4);  // The reference is interpolated at 16ths.
BW_CONSTANT(kLinearDistance, 6); // A constraint holds this far from where it was measured.

// These two are sums of squares over a window, in quarters of a luma step.
BW_CONSTANT(kGainDoubt, 2400);     // Brightness that varies less than this shows no gain.
BW_CONSTANT(kLeastResidual, 2048); // No match is believed to be better.

// Noise has gradients too, of about this many 16ths of the residual that it leaves. A window with
// no more than those keeps only kLeastTrust 256ths of its weight.
BW_CONSTANT(kNoiseShare, 9);
BW_CONSTANT(kLeastTrust, 8);

// Everything is in quarters of a luma step. (x, y) is the match's corner, in 16ths of a sample.
BW_KERNEL void sample_window(const LevelPair *pair, Team team, BW_LOCAL LineariseScratch *scratch,
                             Corner window, int x, int y) {
    const int stride = pair->current.luma.stride;
    const uint16_t right = (uint16_t)(x & 15);
    const uint16_t lower = (uint16_t)(y & 15);
    for (int row = team.lane; row < kWindowSize; row += team.size) {
        BW_GLOBAL const uint8_t *here = row8(pair->current.luma, window.y + row) + window.x;
        BW_GLOBAL const uint8_t *there = row8(pair->reference.luma, (y >> 4) + row) + (x >> 4);
        for (int i = 0; i < kWindowSize; ++i) {
            const uint16_t above = (uint16_t)((16 - right) * there[i] + right * there[i + 1]);
            const uint16_t below =
                (uint16_t)((16 - right) * there[i + stride] + right * there[i + stride + 1]);
            const int match = (uint16_t)((16 - lower) * above + lower * below + 32) >> 6;
            // The order is of no account to sums, so neighbouring lanes store side by side.
            // A team's size must divide kWindowSize.
            const int at = (row - team.lane) * kWindowSize + i * team.size + team.lane;
            scratch->gradient_x[at] = (int16_t)(2 * (here[i + 1] - here[i - 1]));
            scratch->gradient_y[at] = (int16_t)(2 * (here[i + stride] - here[i - stride]));
            scratch->brightness[at] = (int16_t)((match >> 1) + 2 * here[i]);
            scratch->change[at] = (int16_t)(match - 4 * here[i]);
        }
    }
}

BW_KERNEL int64_t window_total(Team team, BW_LOCAL const int16_t *values) {
    int sum = 0;
    for (int i = team.lane; i < kWindowArea; i += team.size)
        sum += values[i];
    return (int32_t)team_sum(team, (uint32_t)sum);
}

// The sum of products once both means are removed; `totals` is the product of their sums.
BW_KERNEL int64_t covariance(Team team, BW_LOCAL const int16_t *a, BW_LOCAL const int16_t *b,
                             int64_t totals) {
    int sum = 0;
    for (int i = team.lane; i < kWindowArea; i += team.size)
        sum += a[i] * b[i];
    return (int32_t)team_sum(team, (uint32_t)sum) - (totals >> 6);
}

// In 2^30ths. The doubt includes an eighth of a sample of misplacement, which keeps the weighted
// gradients within about 2^15.
BW_KERNEL int64_t weight_of_window(int64_t gradients, int64_t residual) {
    const int64_t doubt = residual + kLeastResidual + (gradients >> 6);
    const int64_t signal = gradients - (residual * kNoiseShare >> 4);
    const int64_t trust = kLeastTrust + (signal > 0 ? 256 * signal / (gradients + 64) : 0);
    return (trust << 31) / doubt;
}

// With the right side for a shift from where the window was sampled.
BW_KERNEL Constraint constraint_of_window(Team team, BW_LOCAL const LineariseScratch *scratch) {
    BW_LOCAL const int16_t *x = scratch->gradient_x;
    BW_LOCAL const int16_t *y = scratch->gradient_y;
    BW_LOCAL const int16_t *b = scratch->brightness;
    BW_LOCAL const int16_t *c = scratch->change;
    const int64_t sum_x = window_total(team, x);
    const int64_t sum_y = window_total(team, y);
    const int64_t sum_b = window_total(team, b);
    const int64_t sum_c = window_total(team, c);

    // Each covariance loses the part that goes with brightness. No product exceeds 2^55.
    const int64_t xb = covariance(team, x, b, sum_x * sum_b);
    const int64_t yb = covariance(team, y, b, sum_y * sum_b);
    const int64_t cb = covariance(team, c, b, sum_c * sum_b);
    const int64_t inverse =
        ((int64_t)1 << 44) / (covariance(team, b, b, sum_b * sum_b) + kGainDoubt);
    const int64_t x_share = xb * inverse >> 24;
    const int64_t y_share = yb * inverse >> 24;
    const int64_t c_share = cb * inverse >> 24;
    const int64_t xx = covariance(team, x, x, sum_x * sum_x) - (x_share * xb >> 20);
    const int64_t xy = covariance(team, x, y, sum_x * sum_y) - (x_share * yb >> 20);
    const int64_t yy = covariance(team, y, y, sum_y * sum_y) - (y_share * yb >> 20);
    const int64_t xc = covariance(team, x, c, sum_x * sum_c) - (x_share * cb >> 20);
    const int64_t yc = covariance(team, y, c, sum_y * sum_c) - (y_share * cb >> 20);
    const int64_t cc = covariance(team, c, c, sum_c * sum_c) - (c_share * cb >> 20);

    const int64_t weight = weight_of_window(xx + yy, cc);
    const Constraint constraint = {
        (int32_t)(xx * weight >> 30), (int32_t)(xy * weight >> 30), (int32_t)(yy * weight >> 30),
        (uint32_t)(-xc * weight >> (30 - kFlowBits)), (uint32_t)(-yc * weight >> (30 - kFlowBits))};
    return constraint;
}

BW_KERNEL void linearise(const LinearisePass *pass, Team team, BW_LOCAL LineariseScratch *scratch,
                         int column, int row) {
    const int node = row * pass->flow.columns + column;
    const Vector vector = pass->flow.vectors[node];
    const Corner window = window_of_node(pass->flow, column, row);
    if (pass->is_update &&
        vector_distance(pass->constraints[node].measured_at, vector) <= kLinearDistance)
        return;
    team_sync(team); // Every lane has read the constraint before one replaces it.
    Constraint constraint = {0, 0, 0, 0, 0, vector};
    if (!leaves_picture(pass->pair.reference.luma, window, vector)) {
        const int x = vector.x >> (kFlowBits - kSubsampleBits);
        const int y = vector.y >> (kFlowBits - kSubsampleBits);
        sample_window(&pass->pair, team, scratch, window, 16 * window.x + x, 16 * window.y + y);
        team_sync(team);
        constraint = constraint_of_window(team, scratch);
        constraint.x += (uint32_t)(constraint.xx * x + constraint.xy * y)
                        << (kFlowBits - kSubsampleBits);
        constraint.y += (uint32_t)(constraint.xy * x + constraint.yy * y)
                        << (kFlowBits - kSubsampleBits);
    }
    constraint.measured_at = vector;
    if (team.lane == 0)
        pass->constraints[node] = constraint;
}

BW_PASS(LinearisePass, linearise, 4, LineariseScratch)

BW_NAMESPACE_END
