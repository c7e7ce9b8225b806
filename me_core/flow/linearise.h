// Linearising: the change between a window and its match is explained by a small shift, a gain and
// an offset. The last two are eliminated, which leaves a constraint on the shift that fades and
// flashes do not move. An item is a group of nodes.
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

BW_CONSTANT(kSubsampleBits, 4);  // The reference is interpolated at 16ths.
BW_CONSTANT(kLinearDistance, 6); // A constraint holds this far from where it was measured.

// These two are sums of squares over a window, in quarters of a luma step.
BW_CONSTANT(kGainDoubt, 2400);     // Brightness that varies less than this shows no gain.
BW_CONSTANT(kLeastResidual, 2048); // No match is believed to be better.

// Noise has gradients too, of about this many 16ths of the residual that it leaves. A window with
// no more than those keeps only kLeastTrust 256ths of its weight.
BW_CONSTANT(kNoiseShare, 9);
BW_CONSTANT(kLeastTrust, 8);

// What each sample of a window gives, in quarters of a luma step.
enum { kGradientX, kGradientY, kBrightness, kChange, kTerms };

// Over a window: each term, and each product of two. Only products[i][j] with i <= j are set.
typedef struct WindowSums {
    int totals[kTerms], products[kTerms][kTerms];
} WindowSums;

// `here` is a sample of the current picture. Its match is `right` and `lower` 16ths from `there`.
// In both, the next sample of a row lies `across` further on, and the next row `stride`.
BW_KERNEL void find_terms(BW_GLOBAL const uint8_t *here, BW_GLOBAL const uint8_t *there, int across,
                          int stride, uint16_t right, uint16_t lower, int16_t *terms,
                          ptrdiff_t step) {
    const uint16_t above = (uint16_t)((16 - right) * there[0] + right * there[across]);
    const uint16_t below =
        (uint16_t)((16 - right) * there[stride] + right * there[stride + across]);
    const int match = (uint16_t)((16 - lower) * above + lower * below + 32) >> 6;
    terms[kGradientX * step] = (int16_t)(2 * (here[across] - here[-across]));
    terms[kGradientY * step] = (int16_t)(2 * (here[stride] - here[-stride]));
    terms[kBrightness * step] = (int16_t)((match >> 1) + 2 * here[0]);
    terms[kChange * step] = (int16_t)(match - 4 * here[0]);
}

// A GPU keeps one sample's terms in its registers. A CPU's vectors want those of the whole window.
#ifdef BW_HAS_VECTORS
BW_CONSTANT(kSamplesAtOnce, kWindowArea);
#else
BW_CONSTANT(kSamplesAtOnce, 1);
#endif

BW_KERNEL void add_terms(WindowSums *sums, const int16_t *terms) {
    BW_UNROLL
    for (int i = 0; i < kTerms; ++i) {
        for (int n = 0; n < kSamplesAtOnce; ++n)
            sums->totals[i] += terms[i * kSamplesAtOnce + n];
        BW_UNROLL
        for (int j = i; j < kTerms; ++j) {
            int sum = 0;
            for (int n = 0; n < kSamplesAtOnce; ++n)
                sum += terms[i * kSamplesAtOnce + n] * terms[j * kSamplesAtOnce + n];
            sums->products[i][j] += sum;
        }
    }
}

// (x, y) is the match's corner, in 16ths of a sample.
BW_KERNEL WindowSums sum_window(const LevelPair *pair, Corner window, int x, int y) {
    WindowSums sums = {{0}, {{0}}};
    int16_t terms[kTerms * kSamplesAtOnce];
    const int stride = pair->current.luma.stride;
    BW_GLOBAL const uint8_t *here = row8(pair->current.luma, window.y) + window.x;
    BW_GLOBAL const uint8_t *there = row8(pair->reference.luma, y >> 4) + (x >> 4);
    const uint16_t right = (uint16_t)(x & 15);
    const uint16_t lower = (uint16_t)(y & 15);
#ifdef BW_HAS_VECTORS
    // With its rows packed, a window fills whole vectors. There is a copy for each shift in x.
    constexpr int kCopy = kWindowSize * (kWindowSize + 2);
    uint8_t current[3 * kCopy], reference[2 * kCopy];
    BW_UNROLL
    for (int row = -1; row <= kWindowSize; ++row) {
        for (int shift = -1; shift <= 1; ++shift)
            if (shift == 0 || (row >= 0 && row < kWindowSize))
                __builtin_memcpy(current + (shift + 1) * kCopy + (row + 1) * kWindowSize,
                                 here + row * stride + shift, kWindowSize);
        for (int shift = 0; shift <= 1 && row >= 0; ++shift)
            __builtin_memcpy(reference + shift * kCopy + row * kWindowSize,
                             there + row * stride + shift, kWindowSize);
    }
    for (int i = 0; i < kWindowArea; ++i)
        find_terms(current + kCopy + kWindowSize + i, reference + i, kCopy, kWindowSize, right,
                   lower, terms + i, kWindowArea);
    add_terms(&sums, terms);
#else
    for (int row = 0; row < kWindowSize; ++row) {
        for (int i = 0; i < kWindowSize; ++i) {
            find_terms(here + row * stride + i, there + row * stride + i, 1, stride, right, lower,
                       terms, 1);
            add_terms(&sums, terms);
        }
    }
#endif
    return sums;
}

// The sum of products once both means are removed.
BW_KERNEL int64_t covariance(const WindowSums *sums, int i, int j) {
    return sums->products[i][j] - ((int64_t)sums->totals[i] * sums->totals[j] >> 6);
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
BW_KERNEL Constraint constraint_of_window(const WindowSums *sums) {
    // Each covariance loses the part that goes with brightness. No product exceeds 2^55.
    const int64_t xb = covariance(sums, kGradientX, kBrightness);
    const int64_t yb = covariance(sums, kGradientY, kBrightness);
    const int64_t cb = covariance(sums, kBrightness, kChange);
    const int64_t inverse =
        ((int64_t)1 << 44) / (covariance(sums, kBrightness, kBrightness) + kGainDoubt);
    const int64_t x_share = xb * inverse >> 24;
    const int64_t y_share = yb * inverse >> 24;
    const int64_t c_share = cb * inverse >> 24;
    const int64_t xx = covariance(sums, kGradientX, kGradientX) - (x_share * xb >> 20);
    const int64_t xy = covariance(sums, kGradientX, kGradientY) - (x_share * yb >> 20);
    const int64_t yy = covariance(sums, kGradientY, kGradientY) - (y_share * yb >> 20);
    const int64_t xc = covariance(sums, kGradientX, kChange) - (x_share * cb >> 20);
    const int64_t yc = covariance(sums, kGradientY, kChange) - (y_share * cb >> 20);
    const int64_t cc = covariance(sums, kChange, kChange) - (c_share * cb >> 20);

    const int64_t weight = weight_of_window(xx + yy, cc);
    const Constraint constraint = {
        (int32_t)(xx * weight >> 30), (int32_t)(xy * weight >> 30), (int32_t)(yy * weight >> 30),
        (uint32_t)(-xc * weight >> (30 - kFlowBits)), (uint32_t)(-yc * weight >> (30 - kFlowBits))};
    return constraint;
}

BW_KERNEL Constraint constraint_at(const LevelPair *pair, Corner window, Vector vector) {
    Constraint constraint = {0, 0, 0, 0, 0, vector};
    if (leaves_picture(pair->reference.luma, window, vector))
        return constraint;
    const int x = vector.x >> (kFlowBits - kSubsampleBits);
    const int y = vector.y >> (kFlowBits - kSubsampleBits);
    const WindowSums sums = sum_window(pair, window, 16 * window.x + x, 16 * window.y + y);
    constraint = constraint_of_window(&sums);
    constraint.x += (uint32_t)(constraint.xx * x + constraint.xy * y)
                    << (kFlowBits - kSubsampleBits);
    constraint.y += (uint32_t)(constraint.xy * x + constraint.yy * y)
                    << (kFlowBits - kSubsampleBits);
    constraint.measured_at = vector;
    return constraint;
}

// divide_rounded(), clamped to one sample, beyond which the constraints are not linear. In that
// range a float quotient is off by at most 1, and is far quicker than one of 64 bits.
BW_KERNEL int solver_step(int64_t numerator, int64_t determinant) {
    const int64_t dividend = (numerator < 0 ? -numerator : numerator) + (determinant >> 1);
    const float ratio = (float)dividend / (float)determinant;
    const int guess = (int)(ratio < kFlowUnit ? ratio : kFlowUnit);
    const int64_t rest = dividend - guess * determinant;
    const int step = min_int(guess + (rest >= determinant) - (rest < 0), kFlowUnit);
    return numerator < 0 ? -step : step;
}

BW_KERNEL void linearise_node(const LinearisePass *pass, int column, int row) {
    const int node = row * pass->flow.columns + column;
    const Vector vector = pass->flow.vectors[node];
    if (!pass->is_update ||
        vector_distance(pass->constraints[node].measured_at, vector) > kLinearDistance)
        pass->constraints[node] =
            constraint_at(&pass->pair, window_of_node(pass->flow, column, row), vector);
}

BW_KERNEL void linearise(const LinearisePass *pass, Team team, BW_LOCAL NoScratch *scratch,
                         int group_x, int group_y) {
    (void)scratch;
    // For the next group, whose vectors will be about the same.
    const Flow flow = pass->flow;
    const Corner next = window_of_node(flow, (group_x + 2) * kGroupColumns, group_y * kGroupRows);
    const Vector vector =
        flow.vectors[node_index(flow, group_x * kGroupColumns, group_y * kGroupRows)];
    const int rows = (kGroupRows << flow.log2_step) + 2;
    prefetch_plane(pass->pair.current.luma, next.x, next.y - 1, rows);
    prefetch_plane(pass->pair.reference.luma, next.x + (vector.x >> kFlowBits),
                   next.y + (vector.y >> kFlowBits), rows);
    for (int i = team.lane; i < kGroupColumns * kGroupRows; i += team.size) {
        const int column = group_x * kGroupColumns + i % kGroupColumns;
        const int row = group_y * kGroupRows + i / kGroupColumns;
        if (column < pass->flow.columns && row < pass->flow.rows)
            linearise_node(pass, column, row);
    }
}

BW_LOCKSTEP_PASS(LinearisePass, linearise, 32, NoScratch)

BW_NAMESPACE_END
