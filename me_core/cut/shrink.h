// Makes a thumbnail. It averages squares of the picture's top field alone, so that no thumbnail
// mixes two shots. An item is a run of one row of the thumbnail. One more row of items finds the
// mean colour.
#pragma once

#include "base/component.h"
#include "me_core/cut/thumbnail.h"
#include "me_core/flow/tone.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct ThumbnailPass {
    Grid grid;
    Plane luma;
    BW_GLOBAL const ToneCurve *curve;
    Component colours[3]; // Y, U and V; or R, G and B. They have no data in a gray picture.
    int is_rgb;
    Thumbnail thumbnail; // Out: `brightness`, the luma of `fine`, and `colour`.
} ThumbnailPass;

BW_CONSTANT(kThumbnailRun, 256); // The most columns of the picture that an item covers.

typedef struct ThumbnailScratch {
    uint32_t columns[kThumbnailRun];
    uint16_t means[kThumbnailRun];
} ThumbnailScratch;

// Where the lattice samples a side of `samples`. On a side of kColourLattice it takes every sample.
BW_FUNCTION int colour_position(int point, int samples) {
    return (2 * point + 1) * samples / (2 * kColourLattice);
}

// Sums `count` columns, from `left` on, over the even rows of one row of squares.
BW_KERNEL void sum_columns(const ThumbnailPass *pass, Team team,
                           BW_LOCAL uint32_t *BW_RESTRICT sums, int left, int count, int row) {
    const Plane luma = pass->luma;
    for (int i = team.lane; i < count; i += team.size)
        sums[i] = 0;
    for (int line = 0; line < pass->thumbnail.factor; line += 2) {
        const int y = min_int(row * pass->thumbnail.factor + line, luma.height - 1);
        if (luma.depth == 8) {
            BW_GLOBAL const uint8_t *in = row8(luma, y) + left;
            for (int i = team.lane; i < count; i += team.size)
                sums[i] += in[i];
        } else {
            BW_GLOBAL const uint16_t *in = row16(luma, y) + left;
            for (int i = team.lane; i < count; i += team.size)
                sums[i] += in[i];
        }
    }
}

BW_KERNEL void average_squares(const ThumbnailPass *pass, Team team,
                               BW_LOCAL ThumbnailScratch *scratch, int first, int count, int row) {
    const int factor = pass->thumbnail.factor;
    const uint32_t area = (uint32_t)(factor * divide_up(factor, 2));
    sum_columns(pass, team, scratch->columns, first * factor, count * factor, row);
    team_sync(team);
    for (int square = team.lane; square < count; square += team.size) {
        uint32_t sum = 0;
        for (int i = 0; i < factor; ++i)
            sum += scratch->columns[square * factor + i];
        scratch->means[square] = (uint16_t)((sum << (16 - pass->luma.depth)) / area);
    }
    team_sync(team);
}

BW_KERNEL void find_mean_colour(const ThumbnailPass *pass, Team team) {
    const int points = kColourLattice * kColourLattice;
    int64_t means[3];
    for (int index = 0; index < 3; ++index) {
        const Component colour = pass->colours[index];
        uint32_t sum = 0;
        for (int i = team.lane; i < points && colour.data; i += team.size)
            sum += (uint32_t)load_sample(colour, colour_position(i % kColourLattice, colour.width),
                                         colour_position(i / kColourLattice, colour.height))
                   << (16 - colour.depth);
        means[index] = (int64_t)team_sum(team, sum) / points;
    }
    MeanColour mean = {0, 0};
    if (pass->is_rgb) {
        const int64_t luma = (77 * means[0] + 150 * means[1] + 29 * means[2]) >> 8;
        mean.blue = (int32_t)((means[2] - luma) * 144 / 256);
        mean.red = (int32_t)((means[0] - luma) * 183 / 256);
    } else if (pass->colours[1].data) {
        mean.blue = (int32_t)means[1] - 0x8000;
        mean.red = (int32_t)means[2] - 0x8000;
    }
    if (team.lane == 0)
        *pass->thumbnail.colour = mean;
}

BW_KERNEL void average_thumbnail_run(const ThumbnailPass *pass, Team team,
                                     BW_LOCAL ThumbnailScratch *scratch, int run, int row) {
    const Plane brightness = pass->thumbnail.brightness;
    if (row == brightness.height) {
        if (run == 0)
            find_mean_colour(pass, team);
        return;
    }
    const int most = kThumbnailRun / pass->thumbnail.factor;
    const int first = run * most;
    const int count = min_int(most, brightness.width - first);
    average_squares(pass, team, scratch, first, count, row);

    // Runs at an edge fill the margin too.
    const int left = run == 0 ? -kPlaneMargin : first;
    const int right = first + count + (run == pass->grid.columns - 1 ? kPlaneMargin : 0);
    const int top = row == 0 ? -kPlaneMargin : row;
    const int bottom = row == brightness.height - 1 ? row + kPlaneMargin : row;
    for (int x = left + team.lane; x < right; x += team.size) {
        const uint16_t sample = scratch->means[clamp_int(x - first, 0, count - 1)];
        const uint8_t toned = toned_sample(pass->curve, sample);
        for (int y = top; y <= bottom; ++y) {
            row16(brightness, y)[x] = sample;
            row8(pass->thumbnail.fine.luma, y)[x] = toned;
        }
    }
}

BW_LOCKSTEP_PASS(ThumbnailPass, average_thumbnail_run, 32, ThumbnailScratch)

BW_NAMESPACE_END
