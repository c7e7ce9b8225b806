// Smooths the camera's path around the current frame, bends it to stay within the margin, and gives
// the map from the result's places to the frame's. There is one item.
#pragma once

#include "temporal/stabilize/steps.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kMostSmoothing, 120);
BW_CONSTANT(kMostForesight, 16);
BW_CONSTANT(kForeseen, 2 * kMostForesight + 1);

typedef struct SteadyPass {
    Grid grid;
    int first, last;             // The window's frames, counted from the current one.
    BW_GLOBAL const Step *steps; // Entry 0 is between frame `first` and the next.
    int smoothing;
    int foresight; // The frames on each side that the path may bend for.
    int keep;      // With kTurnBits of fraction.
    int width, height;
    BW_GLOBAL Pose *poses; // Room for each frame's map to the current one's places.
    BW_GLOBAL Pose *map;   // Out.
} SteadyPass;

// By frame, the current one being kMostForesight.
typedef struct SteadyScratch {
    int64_t corrections[kPoseTerms][kForeseen]; // Less those of no correction.
    int64_t margins[kPoseTerms][kForeseen];     // How far each may go, either way.
    int64_t bends[kPoseTerms][kForeseen + 4];   // Added to it. Two beyond each end stay 0.
} SteadyScratch;

// The shares of the margin, in 16ths, that scaling and turning may use. Shifting has the rest.
BW_CONSTANT(kScaleShare, 4);
BW_CONSTANT(kTurnShare, 8);
BW_CONSTANT(kBendSweeps, 96);

typedef struct Shot {
    int first, last;
} Shot;

BW_KERNEL Shot find_shot(const SteadyPass *pass) {
    Shot shot = {0, 0};
    while (shot.first > pass->first && !pass->steps[shot.first - 1 - pass->first].is_cut)
        --shot.first;
    while (shot.last < pass->last && !pass->steps[shot.last - pass->first].is_cut)
        ++shot.last;
    return shot;
}

// Chains the steps outwards, on one side of the current frame.
BW_KERNEL void chain_poses(const SteadyPass *pass, Shot shot, bool is_later) {
    Pose pose = {{kNoTurn, 0, 0, 0}};
    if (is_later)
        pass->poses[-pass->first] = pose;
    for (int n = 1; n <= (is_later ? shot.last : -shot.first); ++n) {
        pose = compose(pose, is_later ? pass->steps[n - 1 - pass->first].back
                                      : pass->steps[-n - pass->first].ahead);
        pass->poses[(is_later ? n : -n) - pass->first] = pose;
    }
}

// A weighted line through the poses around a frame, which follows a pan up to the end of a shot.
// Complex numbers make the result the same from whichever frame the poses are seen.
BW_KERNEL Pose smoothed_pose(const SteadyPass *pass, Shot shot, int frame) {
    const int first = max_int(shot.first - frame, -pass->smoothing);
    const int last = min_int(shot.last - frame, pass->smoothing);
    const int span = (pass->smoothing + 1) * (pass->smoothing + 1);
    const Pose own = pass->poses[frame - pass->first];
    int64_t total = 0, moment = 0, inertia = 0;
    int64_t sums[kPoseTerms] = {0, 0, 0, 0}, moments[kPoseTerms] = {0, 0, 0, 0};
    for (int d = first; d <= last; ++d) {
        const int rest = 1024 * (span - d * d) / span;
        const int64_t weight = rest * rest >> 8;
        total += weight;
        moment += weight * d;
        inertia += weight * d * d;
        BW_UNROLL
        for (int i = 0; i < kPoseTerms; ++i) {
            const int64_t term =
                weight * (pass->poses[frame + d - pass->first].terms[i] - own.terms[i]);
            sums[i] += term;
            moments[i] += term * d;
        }
    }
    // The frames' mean distance, in 4096ths, and their variance around it, times `total`.
    const int64_t centre = divide_rounded(4096 * moment, total);
    const int64_t spread = inertia - (centre * moment >> 12);
    Pose pose;
    BW_UNROLL
    for (int i = 0; i < kPoseTerms; ++i) {
        const int64_t mean = divide_rounded(sums[i], total);
        const int64_t slope =
            spread > 0 ? divide_rounded(16 * (moments[i] - mean * moment), spread) : 0;
        pose.terms[i] = own.terms[i] + mean - (slope * centre >> 16);
    }
    return pose;
}

// The least and smoothest bends that bring one term's corrections within their margins, by
// over-relaxed projected sweeps. Frames near the ends of the foresight are let off in part, so that
// they come into account gradually.
BW_KERNEL void bend_path(BW_LOCAL SteadyScratch *scratch, int term, int first, int last,
                         int foresight) {
    BW_LOCAL int64_t *bends = scratch->bends[term] + 2;
    BW_LOCAL int64_t *corrections = scratch->corrections[term];
    BW_LOCAL const int64_t *margins = scratch->margins[term];
    bool is_needed = false;
    for (int i = -2; i < kForeseen + 2; ++i)
        bends[i] = 0;
    for (int i = first; i <= last; ++i) {
        const int64_t within = clamp_wide(corrections[i], -margins[i], margins[i]);
        const int fade = min_int(2 * (foresight + 1 - abs_int(i - kMostForesight)), foresight + 1);
        corrections[i] = within + (corrections[i] - within) * fade / (foresight + 1);
        is_needed |= corrections[i] != within;
    }
    // A bend costs as much as its second difference if it lasts a quarter of the foresight.
    const int spring = 256 * 256 / max_int(foresight * foresight * foresight * foresight, 16);
    const int gain = (7 << 22) / (6 * 256 + spring);
    for (int sweep = 0; is_needed && sweep < kBendSweeps; ++sweep) {
        for (int i = first; i <= last; ++i) {
            // Beyond the shot the bend goes on level.
            const int64_t near = bends[max_int(i - 1, first)] + bends[min_int(i + 1, last)];
            const int64_t far = bends[max_int(i - 2, first)] + bends[min_int(i + 2, last)];
            const int64_t force = 256 * (4 * near - far - 6 * bends[i]) - spring * bends[i];
            bends[i] = clamp_wide(bends[i] + without_turn_bits(force * gain),
                                  -margins[i] - corrections[i], margins[i] - corrections[i]);
        }
    }
    for (int i = first; i <= last; ++i)
        corrections[i] += bends[i];
}

// Before the result is scaled by `keep`.
BW_KERNEL void set_turn_margins(const SteadyPass *pass, BW_LOCAL SteadyScratch *scratch,
                                int index) {
    const int64_t room = (int64_t)(kNoTurn - pass->keep) * kNoTurn / pass->keep;
    scratch->margins[kCosine][index] = room * kScaleShare / 16;
    scratch->margins[kSine][index] = room * kTurnShare / 16 * min_int(pass->width, pass->height) /
                                     max_int(pass->width, pass->height);
}

// What the corners of the kept picture leave free.
BW_KERNEL void set_shift_margins(const SteadyPass *pass, BW_LOCAL SteadyScratch *scratch,
                                 int index) {
    const int64_t cosine =
        without_turn_bits((kNoTurn + scratch->corrections[kCosine][index]) * pass->keep);
    const int64_t sine = without_turn_bits(scratch->corrections[kSine][index] * pass->keep);
    BW_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const int64_t along = axis ? pass->height : pass->width;
        const int64_t across = axis ? pass->width : pass->height;
        const int64_t room = (kNoTurn - cosine) * along - (sine < 0 ? -sine : sine) * across;
        scratch->margins[kShiftX + axis][index] =
            room > 0 ? room >> (kTurnBits - kShiftBits + 1) : 0;
    }
}

BW_KERNEL void steady_path(const SteadyPass *pass, Team team, BW_LOCAL SteadyScratch *scratch,
                           int item_x, int item_y) {
    (void)item_x;
    (void)item_y;
    const Shot shot = find_shot(pass);
    for (int side = team.lane; side < 2; side += team.size)
        chain_poses(pass, shot, side);
    team_sync(team);

    const int first = kMostForesight + max_int(shot.first, -pass->foresight);
    const int last = kMostForesight + min_int(shot.last, pass->foresight);
    for (int i = first + team.lane; i <= last; i += team.size) {
        const int frame = i - kMostForesight;
        const Pose correction =
            compose(invert(pass->poses[frame - pass->first]), smoothed_pose(pass, shot, frame));
        for (int term = 0; term < kPoseTerms; ++term)
            scratch->corrections[term][i] =
                correction.terms[term] - (term == kCosine ? kNoTurn : 0);
        set_turn_margins(pass, scratch, i);
    }
    team_sync(team);
    for (int term = kCosine + team.lane; term <= kSine; term += team.size)
        bend_path(scratch, term, first, last, pass->foresight);
    team_sync(team);
    for (int i = first + team.lane; i <= last; i += team.size)
        set_shift_margins(pass, scratch, i);
    team_sync(team);
    for (int term = kShiftX + team.lane; term <= kShiftY; term += team.size)
        bend_path(scratch, term, first, last, pass->foresight);
    team_sync(team);

    Pose correction;
    for (int term = 0; term < kPoseTerms; ++term)
        correction.terms[term] =
            scratch->corrections[term][kMostForesight] + (term == kCosine ? kNoTurn : 0);
    const Pose zoom = {{pass->keep, 0, 0, 0}};
    if (team.lane == 0)
        *pass->map = compose(correction, zoom);
}

BW_PASS(SteadyPass, steady_path, 32, SteadyScratch)

BW_NAMESPACE_END
