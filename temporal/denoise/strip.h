// Four 8x8 blocks side by side, and their orthonormal DCT.
//
// A GPU gives each of the strip's columns to a lane, which holds it in registers. A CPU's one lane
// holds them all, and its loops over columns vectorise. The transform turns each block over, so
// that a row of the strip has one horizontal frequency.
#pragma once

#include "me_core/flow/flow.h"
#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kBlock, 8);
BW_CONSTANT(kCoefficients, kBlock *kBlock);
BW_CONSTANT(kStrip, 32);
BW_CONSTANT(kStripBlocks, kStrip / kBlock);
BW_CONSTANT(kOwnColumns, BW_IS_GPU ? 1 : kStrip); // Own column n is the strip's team.lane + n.

typedef struct Strip {
    int at[kBlock][kOwnColumns];
} Strip;

typedef struct Columns {
    int at[kOwnColumns];
} Columns;

typedef struct StripScratch {
    int rows[kBlock][kStrip + 1]; // The extra column keeps a GPU's lanes in different banks.
} StripScratch;

// cos(n pi / 16) / 2, in 2048ths. Samples of up to 17 bits then stay within 31.
BW_CONSTANT(kDctBits, 11);
enum { kCos1 = 1004, kCos2 = 946, kCos3 = 851, kCos4 = 724, kCos5 = 569, kCos6 = 392, kCos7 = 200 };

// The odd half of the transform, which is its own transpose.
BW_KERNEL void rotate_odd(int a, int b, int c, int d, int *out) {
    out[0] = kCos1 * a + kCos3 * b + kCos5 * c + kCos7 * d;
    out[1] = kCos3 * a - kCos7 * b - kCos1 * c - kCos5 * d;
    out[2] = kCos5 * a - kCos1 * b + kCos7 * c + kCos3 * d;
    out[3] = kCos7 * a - kCos5 * b + kCos3 * c - kCos1 * d;
}

BW_KERNEL void transform_columns(Strip *strip) {
    for (int n = 0; n < kOwnColumns; ++n) {
        int sums[4], differences[4], odd[4];
        BW_UNROLL
        for (int i = 0; i < 4; ++i) {
            sums[i] = strip->at[i][n] + strip->at[7 - i][n];
            differences[i] = strip->at[i][n] - strip->at[7 - i][n];
        }
        const int even[4] = {kCos4 * (sums[0] + sums[3] + sums[1] + sums[2]),
                             kCos2 * (sums[0] - sums[3]) + kCos6 * (sums[1] - sums[2]),
                             kCos4 * (sums[0] + sums[3] - sums[1] - sums[2]),
                             kCos6 * (sums[0] - sums[3]) - kCos2 * (sums[1] - sums[2])};
        rotate_odd(differences[0], differences[1], differences[2], differences[3], odd);
        BW_UNROLL
        for (int i = 0; i < 4; ++i) {
            strip->at[2 * i][n] = shift_rounded(even[i], kDctBits);
            strip->at[2 * i + 1][n] = shift_rounded(odd[i], kDctBits);
        }
    }
}

BW_KERNEL void restore_columns(Strip *strip) {
    for (int n = 0; n < kOwnColumns; ++n) {
        const int outer = kCos4 * (strip->at[0][n] + strip->at[4][n]);
        const int inner = kCos4 * (strip->at[0][n] - strip->at[4][n]);
        const int outer_step = kCos2 * strip->at[2][n] + kCos6 * strip->at[6][n];
        const int inner_step = kCos6 * strip->at[2][n] - kCos2 * strip->at[6][n];
        const int even[4] = {outer + outer_step, inner + inner_step, inner - inner_step,
                             outer - outer_step};
        int odd[4];
        rotate_odd(strip->at[1][n], strip->at[3][n], strip->at[5][n], strip->at[7][n], odd);
        BW_UNROLL
        for (int i = 0; i < 4; ++i) {
            strip->at[i][n] = shift_rounded(even[i] + odd[i], kDctBits);
            strip->at[7 - i][n] = shift_rounded(even[i] - odd[i], kDctBits);
        }
    }
}

BW_KERNEL void turn_blocks(Team team, BW_LOCAL StripScratch *scratch, Strip *strip) {
    BW_UNROLL
    for (int row = 0; row < kBlock; ++row)
        for (int n = 0; n < kOwnColumns; ++n)
            scratch->rows[row][team.lane + n] = strip->at[row][n];
    team_sync(team);
    BW_UNROLL
    for (int n = 0; n < kOwnColumns; ++n) {
        const int column = team.lane + n;
        BW_UNROLL
        for (int row = 0; row < kBlock; ++row)
            strip->at[row][n] = scratch->rows[column % kBlock][column / kBlock * kBlock + row];
    }
    team_sync(team);
}

BW_KERNEL void transform(Team team, BW_LOCAL StripScratch *scratch, Strip *strip) {
    transform_columns(strip);
    turn_blocks(team, scratch, strip);
    transform_columns(strip);
}

BW_KERNEL void restore(Team team, BW_LOCAL StripScratch *scratch, Strip *strip) {
    restore_columns(strip);
    turn_blocks(team, scratch, strip);
    restore_columns(strip);
}

// Of a transformed strip. 0 is a block's mean.
BW_KERNEL int coefficient_at(Team team, int row, int n) {
    return row * kBlock + ((team.lane + n) & (kBlock - 1));
}

// Gives each column the sum over its block's columns.
BW_KERNEL void sum_blocks(Team team, BW_LOCAL StripScratch *scratch, Columns *values) {
    for (int n = 0; n < kOwnColumns; ++n)
        scratch->rows[0][team.lane + n] = values->at[n];
    team_sync(team);
    for (int first = 0; first < kOwnColumns; first += kBlock) {
        int sum = 0;
        BW_UNROLL
        for (int i = 0; i < kBlock; ++i)
            sum += scratch->rows[0][(team.lane + first) / kBlock * kBlock + i];
        for (int n = first; n < min_int(first + kBlock, kOwnColumns); ++n)
            values->at[n] = sum;
    }
    team_sync(team);
}

BW_KERNEL void load_strip(Team team, Plane plane, Corner corner, Strip *strip) {
    BW_UNROLL
    for (int row = 0; row < kBlock; ++row) {
        BW_GLOBAL const uint16_t *in = row16(plane, corner.y + row) + corner.x + team.lane;
        for (int n = 0; n < kOwnColumns; ++n)
            strip->at[row][n] = in[n];
    }
}

BW_NAMESPACE_END
