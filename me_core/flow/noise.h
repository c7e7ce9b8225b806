// Noise and grain on a plain ground. Among thousands of vectors some match a window of noise by
// chance, and no finer level has anything better to offer. So a group of nodes takes the motion of
// the background if the picture around it looks like noise, and its vector does not hold up over a
// wider area than the one that it was chosen for. A fine texture that really moves does hold up.
#pragma once

#include "me_core/flow/evidence.h"
#include "me_core/flow/review_input.h"

BW_NAMESPACE_BEGIN(bw::me)

// The gradients of a scene are about as strong at a coarser level; those of noise halve with each.
// These are the most that still counts as noise, one level up and two levels up, in 16ths.
BW_CONSTANT(kNoiseOneLevelUp, 11);
BW_CONSTANT(kNoiseTwoLevelsUp, 8);
BW_CONSTANT(kPlainShare, 20); // For two levels up, where little but rounding is left.
// As a window's texture: the least noise, and what rounding alone gives a coarse level.
BW_CONSTANT(kLeastNoise, 200);
BW_CONSTANT(kRoundingTexture, 2200);

// Mismatches that chance does not reach, in 16ths of the texture: over the area, and at one node.
BW_CONSTANT(kAreaChanceShare, 13);
BW_CONSTANT(kNodeChanceShare, 3);

// A node holds an object if its brightness spans this many 16ths of the noise's Sobel gradient.
BW_CONSTANT(kObjectSpan, 24);
BW_CONSTANT(kLeastObjectGradient, 4); // Added to it, for sparse noise.

// The area around a group is 64 pixels wide, or one window where that is wider.
BW_KERNEL int windows_across_area(int level) {
    return max_int(8 >> level, 1);
}

// One window of the area around a pixel. It lies inside the picture, and its x is even.
BW_KERNEL Corner window_of_area(Plane luma, int level, Corner pixel, int index) {
    const int across = windows_across_area(level);
    const int x = (pixel.x >> level) + (2 * (index % across) - across) * kWindowSize / 2;
    const int y = (pixel.y >> level) + (2 * (index / across) - across) * kWindowSize / 2;
    const Corner corner = {clamp_int(x, 0, max_int(luma.width - kWindowSize, 0)) & ~1,
                           clamp_int(y, 0, max_int(luma.height - kWindowSize, 0))};
    return corner;
}

BW_KERNEL int texture_of_area(Team team, Level current, int level, Corner pixel) {
    const int count = windows_across_area(level) * windows_across_area(level);
    uint32_t sum = 0;
    for (int i = team.lane; i < count; i += team.size)
        sum += (uint32_t)texture_of(lone_lane(), current,
                                    window_of_area(current.luma, level, pixel, i));
    return (int)team_sum(team, sum) / count;
}

// A window's gradients are in proportion to texture / (kFullTexture - texture).
BW_KERNEL bool weakens_like_noise(int fine, int coarse, int share) {
    return fine >= kLeastNoise &&
           16 * coarse * (kFullTexture - fine) < share * fine * (kFullTexture - coarse);
}

BW_KERNEL bool looks_like_noise(const Review *review, Team team, Corner pixel, int quarter) {
    const int eighth = texture_of_area(team, review->eighth_size, 3, pixel);
    if (weakens_like_noise(quarter, eighth, kNoiseOneLevelUp))
        return true;
    if (review->sixteenth_size.slopes &&
        weakens_like_noise(quarter, texture_of_area(team, review->sixteenth_size, 4, pixel),
                           kNoiseTwoLevelsUp))
        return true;
    const bool is_plain = eighth < kRoundingTexture;
    return (is_plain || eighth < quarter) &&
           weakens_like_noise(texture_of_area(team, review->half_size.current, 1, pixel), eighth,
                              is_plain ? kPlainShare : kNoiseTwoLevelsUp);
}

BW_KERNEL bool holds_over_area(const LevelPair *half_size, Team team, Corner pixel, Vector vector) {
    const Vector halved = make_vector(vector.x / 2, vector.y / 2);
    int excess = 0;
    for (int i = team.lane; i < windows_across_area(1) * windows_across_area(1); i += team.size) {
        const Corner window = window_of_area(half_size->current.luma, 1, pixel, i);
        excess += 16 * mismatch_of(lone_lane(), half_size, window, halved) -
                  kAreaChanceShare * texture_of(lone_lane(), half_size->current, window);
    }
    return signed_team_sum(team, excess) < 0;
}

// Slopes cannot tell a small, strong object from the noise around it, but luma can. This looks at
// the 16x16 pixels around a node, at quarter size, where `noise` is the texture of the area.
BW_KERNEL bool stands_out(Plane quarter, int column, int row, int noise, int faint_gradient) {
    int darkest = 255;
    int brightest = 0;
    for (int i = 0; i < 16; ++i) {
        const int sample = row8(quarter, 2 * row - 1 + i / 4)[2 * column - 1 + i % 4];
        darkest = min_int(darkest, sample);
        brightest = max_int(brightest, sample);
    }
    const int gradient = faint_gradient * noise / (kFullTexture - noise) + kLeastObjectGradient;
    return 16 * (brightest - darkest) > kObjectSpan * gradient;
}

// `group` counts nodes. It reads and writes the review's target.
BW_KERNEL void mend_noise(const Review *review, Team team, Rectangle group) {
    const Flow flow = review->target;
    const int middle_column = group.x + group.width / 2;
    const int middle_row = group.y + group.height / 2;
    const Corner pixel = {middle_column << flow.log2_step, middle_row << flow.log2_step};
    const Vector middle = flow.vectors[node_index(flow, middle_column, middle_row)];
    const int quarter = texture_of_area(team, review->quarter_size, 2, pixel);
    if (!looks_like_noise(review, team, pixel, quarter) ||
        holds_over_area(&review->half_size, team, pixel, middle))
        return;
    team_sync(team);
    const bool camera_moves = is_evident(review->evidence);
    for (int i = team.lane; i < group.width * group.height; i += team.size) {
        const int column = group.x + i % group.width;
        const int row = group.y + i / group.width;
        const Corner window = window_of_node(flow, column, row);
        BW_GLOBAL Vector *vector = flow.vectors + node_index(flow, column, row);
        const bool is_object =
            stands_out(review->quarter_size.luma, column, row, quarter,
                       review->curve->faint_gradient) ||
            16 * mismatch_of(lone_lane(), &review->pair, window, *vector) <
                kNodeChanceShare * texture_of(lone_lane(), review->pair.current, window);
        if (!is_object)
            *vector = camera_moves ? dominant_vector(*review->dominant, flow, column, row,
                                                     review->pair.reach)
                                   : make_vector(0, 0);
    }
}

BW_NAMESPACE_END
