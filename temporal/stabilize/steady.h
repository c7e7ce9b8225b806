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

// One term of the poses, by frame, the current one being kMostForesight.
typedef struct Track {
    int64_t paths[kForeseen];       // The smoothed pose.
    int64_t corrections[kForeseen]; // From the camera's to that, less those of no correction.
    int64_t margins[kForeseen];     // How far a correction may go, either way.
    int64_t bends[kForeseen];       // Added to it.
    int64_t path_changes[kForeseen], next_bends[kForeseen];
} Track;

typedef struct SteadyScratch {
    Track tracks[kPoseTerms];
} SteadyScratch;

// The shares of the margin, in 16ths, that scaling and turning may use. Shifting has the rest.
BW_CONSTANT(kScaleShare, 4);
BW_CONSTANT(kTurnShare, 8);
BW_CONSTANT(kBendRounds, 5);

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

// `share` counts 16ths of the margin.
BW_KERNEL void hold_within(BW_LOCAL Track *track, int index, int share) {
    const int64_t margin = track->margins[index] * share / 16;
    track->bends[index] = clamp_i64(track->bends[index], -margin - track->corrections[index],
                                    margin - track->corrections[index]);
}

// Near a shot's end the path's window shrinks on both sides, so that a pan stays straight.
BW_KERNEL void smooth_track(BW_LOCAL Track *track, int index, int first, int last, int radius) {
    const int even_radius = min_int(radius, min_int(index - first, last - index));
    int64_t path = 0, bend = 0, bend_weights = 0;
    for (int d = max_int(-radius, first - index); d <= min_int(radius, last - index); ++d) {
        path += max_int(even_radius + 1 - abs_int(d), 0) *
                (track->paths[index + d] - track->paths[index]);
        bend += (radius + 1 - abs_int(d)) * track->bends[index + d];
        bend_weights += radius + 1 - abs_int(d);
    }
    track->path_changes[index] =
        divide_rounded(path, (int64_t)(even_radius + 1) * (even_radius + 1));
    track->next_bends[index] = divide_rounded(bend, bend_weights);
}

// Brings the corrections of two terms within their margins. Each round holds them within a wider
// share, and smooths the path over fewer frames. So a later round seldom has to cut, and since
// smoothing only averages, the path never swings back against a pan.
BW_KERNEL void bend_path(Team team, BW_LOCAL Track *tracks, int first, int last, int foresight) {
    const int count = 2 * (last - first + 1);
    for (int round = 0; round < kBendRounds; ++round) {
        // These add up to the foresight.
        const int radius = ((round == 0 ? 6 : kBendRounds - round) * foresight + 8) / 16;
        for (int i = team.lane; i < count; i += team.size)
            hold_within(tracks + i % 2, first + i / 2, radius > 0 ? 11 + round : 16);
        team_sync(team);
        for (int i = team.lane; i < count; i += team.size)
            smooth_track(tracks + i % 2, first + i / 2, first, last, radius);
        team_sync(team);
        for (int i = team.lane; i < count; i += team.size) {
            BW_LOCAL Track *track = tracks + i % 2;
            const int index = first + i / 2;
            track->paths[index] += track->path_changes[index];
            track->corrections[index] += track->path_changes[index];
            track->bends[index] = track->next_bends[index];
        }
    }
    for (int i = team.lane; i < count; i += team.size) {
        BW_LOCAL Track *track = tracks + i % 2;
        hold_within(track, first + i / 2, 16);
        track->corrections[first + i / 2] += track->bends[first + i / 2];
    }
    team_sync(team);
}

// Before the result is scaled by `keep`.
BW_KERNEL void set_turn_margins(const SteadyPass *pass, BW_LOCAL SteadyScratch *scratch,
                                int index) {
    const int64_t room = (int64_t)(kNoTurn - pass->keep) * kNoTurn / pass->keep;
    scratch->tracks[kCosine].margins[index] = room * kScaleShare / 16;
    scratch->tracks[kSine].margins[index] = room * kTurnShare / 16 *
                                            min_int(pass->width, pass->height) /
                                            max_int(pass->width, pass->height);
}

// What the corners of the kept picture leave free.
BW_KERNEL void set_shift_margins(const SteadyPass *pass, BW_LOCAL SteadyScratch *scratch,
                                 int index) {
    const int64_t cosine =
        without_turn_bits((kNoTurn + scratch->tracks[kCosine].corrections[index]) * pass->keep);
    const int64_t sine = without_turn_bits(scratch->tracks[kSine].corrections[index] * pass->keep);
    BW_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
        const int64_t along = axis ? pass->height : pass->width;
        const int64_t across = axis ? pass->width : pass->height;
        const int64_t room = (kNoTurn - cosine) * along - (sine < 0 ? -sine : sine) * across;
        scratch->tracks[kShiftX + axis].margins[index] =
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
        const Pose smoothed = smoothed_pose(pass, shot, frame);
        const Pose correction = compose(invert(pass->poses[frame - pass->first]), smoothed);
        for (int term = 0; term < kPoseTerms; ++term) {
            BW_LOCAL Track *track = scratch->tracks + term;
            track->paths[i] = smoothed.terms[term];
            track->corrections[i] = correction.terms[term] - (term == kCosine ? kNoTurn : 0);
            track->bends[i] = 0;
        }
        set_turn_margins(pass, scratch, i);
    }
    team_sync(team);
    bend_path(team, scratch->tracks + kCosine, first, last, pass->foresight);
    for (int i = first + team.lane; i <= last; i += team.size)
        set_shift_margins(pass, scratch, i);
    team_sync(team);
    bend_path(team, scratch->tracks + kShiftX, first, last, pass->foresight);

    Pose correction;
    for (int term = 0; term < kPoseTerms; ++term)
        correction.terms[term] =
            scratch->tracks[term].corrections[kMostForesight] + (term == kCosine ? kNoTurn : 0);
    const Pose zoom = {{pass->keep, 0, 0, 0}};
    if (team.lane == 0)
        *pass->map = compose(correction, zoom);
}

BW_PASS(SteadyPass, steady_path, 32, SteadyScratch)

BW_NAMESPACE_END
