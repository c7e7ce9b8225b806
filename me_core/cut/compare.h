// Compares each cut window with the reference.
//
// Among a thousand places some window of any picture matches passably,
// so a window's own best match proves little. A window is therefore tried only with the vectors of
// its neighbours and at rest, and then judged on finer detail than the scan saw.
#pragma once

#include "me_core/cut/thumbnail.h"
#include "me_core/flow/window.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

// A cut window is 8x8 samples of the coarse thumbnail, and so four cells of 8x8 in the fine one.
BW_CONSTANT(kCutWindowSize, 2 * kWindowSize);

// How a window's brightness differs from that at the same place of the reference, on the scale of
// 16 bits. Most of it is measured on the means of 16 squares, in which noise is weak.
typedef struct WindowChange {
    int32_t mean, reference_mean;
    uint32_t variance, reference_variance;
    int32_t covariance;
    // Squared differences:
    uint32_t coarse; // The mean of those between the squares' means.
    uint32_t fine;  // The mean of those between the samples, once the squares' means are taken out.
    uint32_t least; // That of the sample that has changed least.
    uint32_t peak;  // That between the two brightest samples.
    uint32_t moved; // The mean of those between the samples, after the window's motion.
    int32_t equal;  // How many samples differ by no more than the pass's `least_change`.
} WindowChange;

// How much of a window's corners and texture is found again in the reference. A straight edge
// counts for nothing, since unrelated pictures have those in common.
typedef struct WindowMatch {
    int32_t detail;          // All that could match.
    int32_t at_rest, moving; // The parts of it that do.
    int32_t agreement;       // Of the scan's vectors around with that motion, in 256ths.
} WindowMatch;

typedef struct CutWindow {
    WindowChange change;
    WindowMatch match;
    int32_t area; // Its samples that lie in the thumbnail.
    // 1 if it is at the top or the bottom, and moves at most slowly sideways.
    int32_t may_be_ticker;
} CutWindow;

// An item is a cut window.
typedef struct CutWindowPass {
    Grid grid;
    Thumbnail current, reference;
    Flow scanned;                 // Each window's best match in the coarse thumbnail.
    BW_GLOBAL CutWindow *windows; // Out, one an item.
    int least_change;             // As in CutScorePass.
} CutWindowPass;

// Sums of the products of two slopes' components. `xy` has both of its products.
typedef struct SlopeTensor {
    int xx, xy, yy;
} SlopeTensor;

typedef struct SlopeTensors {
    SlopeTensor ours, theirs, shared;
} SlopeTensors;

typedef struct CutWindowScratch {
    Vector vectors[4];                 // One a cell.
    SlopeTensors rows[4][kWindowSize]; // Of each cell's rows.
} CutWindowScratch;

BW_CONSTANT(kAgreementDistance, 2 * kFlowUnit);
BW_CONSTANT(kOwnAgreement, 32); // What the window's own scan adds, in 256ths.

BW_CONSTANT(kFastestTicker, 3 * kFlowUnit);
BW_CONSTANT(kLeastTickerRows,
            5); // With fewer rows of windows, too little lies between the outer ones.

BW_CONSTANT(kFullDetail, 2200); // More gives a cell no more weight.
// A cell matches not at all up to the first correlation, and fully from the second; in 256ths.
BW_CONSTANT(kChanceCorrelation, 143);
BW_CONSTANT(kSureCorrelation, 189);
// What is partly at rest often matches best half a sample away. That is motion only from this up.
BW_CONSTANT(kHalfStepCorrelation, 225);

// One of the nine whole samples around a vector.
BW_KERNEL Vector step_around(Vector vector, int which) {
    return make_vector(vector.x + (which % 3 - 1) * kFlowUnit,
                       vector.y + (which / 3 - 1) * kFlowUnit);
}

BW_KERNEL Vector half_step_around(Vector vector, int which) {
    return make_vector(vector.x + (which % 5 - 2) * kFlowUnit / 2,
                       vector.y + (which / 5 - 2) * kFlowUnit / 2);
}

// Sorts by mismatch, then by length, then by `index`, which is under 256.
BW_KERNEL uint64_t match_key(const LevelPair *pair, Corner window, Vector vector, int index) {
    const int cost = mismatch_of(lone_lane(), pair, window, vector) +
                     (abs_int(vector.x) + abs_int(vector.y)) / 2;
    return (uint64_t)cost << 8 | (uint64_t)index;
}

BW_KERNEL bool has_neighbour(Flow flow, int column, int row, int side) {
    const int x = column + neighbour_dx(side);
    const int y = row + neighbour_dy(side);
    return x >= 0 && y >= 0 && x < flow.columns && y < flow.rows;
}

// Side 4 stands for rest, as does a side at the picture's edge.
BW_KERNEL Vector vector_beside(Flow flow, int column, int row, int side) {
    if (side == 4 || !has_neighbour(flow, column, row, side))
        return make_vector(0, 0);
    return flow.vectors[node_index(flow, column + neighbour_dx(side), row + neighbour_dy(side))];
}

BW_KERNEL Vector borrow_vector(const CutWindowPass *pass, Team team, int column, int row) {
    const LevelPair pair = {pass->current.coarse, pass->reference.coarse, 0};
    const Corner window = window_of_node(pass->scanned, column, row);
    uint64_t least = UINT64_MAX;
    for (int i = team.lane; i < 5 * 9; i += team.size) {
        const Vector vector = step_around(vector_beside(pass->scanned, column, row, i / 9), i % 9);
        least = min_u64(least, match_key(&pair, window, vector, i));
    }
    const int best = (int)(team_min(team, least) & 0xff);
    return step_around(vector_beside(pass->scanned, column, row, best / 9), best % 9);
}

BW_KERNEL int agreement_of_scans(Flow scanned, int column, int row, Vector borrowed) {
    const Vector own = scanned.vectors[node_index(scanned, column, row)];
    int neighbours = 0;
    int agreeing = 0;
    for (int side = 0; side < 4; ++side) {
        if (has_neighbour(scanned, column, row, side)) {
            ++neighbours;
            agreeing += vector_distance(vector_beside(scanned, column, row, side), own) <=
                        kAgreementDistance;
        }
    }
    return (neighbours ? 256 * agreeing / neighbours : 256) +
           (vector_distance(own, borrowed) <= kAgreementDistance ? kOwnAgreement : 0);
}

BW_KERNEL void add_slopes_product(SlopeTensor *sums, int ax, int ay, int bx, int by) {
    sums->xx += ax * bx;
    sums->xy += ax * by + ay * bx;
    sums->yy += ay * by;
}

// The lesser eigenvalue: what is left along the strongest edge.
BW_KERNEL int corner_strength(SlopeTensor sums) {
    const int half_gap = (sums.xx - sums.yy) / (2 * kWindowArea);
    const int xy = sums.xy / (2 * kWindowArea);
    const int radius = (int)floor_sqrt((uint32_t)(half_gap * half_gap + xy * xy));
    return max_int((sums.xx + sums.yy) / (2 * kWindowArea) - radius, 0);
}

// The best of the 5x5 half samples around a vector.
BW_KERNEL Vector refine_cell(const LevelPair *pair, Team team, Corner cell, Vector guess) {
    uint64_t least = UINT64_MAX;
    for (int i = team.lane; i < 5 * 5; i += team.size)
        least = min_u64(least, match_key(pair, cell, half_step_around(guess, i), i));
    return half_step_around(guess, (int)(team_min(team, least) & 0xff));
}

// A component of the slope at a half sample: the mean of up to four.
BW_KERNEL int slope_between(BW_GLOBAL const uint8_t *slope, int right, int below) {
    return (slope[0] + slope[right] + slope[below] + slope[below + right] + 2) / 4 - kFlatSlope;
}

BW_KERNEL SlopeTensors tensors_of_row(const LevelPair *pair, Corner cell, int y, Vector vector) {
    const Plane luma = pair->current.luma;
    const int columns = cell.y + y < luma.height ? luma.width - cell.x : 0;
    BW_GLOBAL const uint8_t *here = slopes_at(pair->current, cell.x, cell.y + y);
    BW_GLOBAL const uint8_t *there = slopes_at(
        pair->reference, clamp_int(cell.x + (vector.x >> kFlowBits), -kSlopeMargin, luma.width),
        clamp_int(cell.y + (vector.y >> kFlowBits), -kSlopeMargin, luma.height) + y);
    const int right = vector.x % kFlowUnit ? 2 : 0;
    const int below = vector.y % kFlowUnit ? slope_stride(pair->current) : 0;
    SlopeTensors sums = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    BW_UNROLL
    for (int x = 0; x < kWindowSize; ++x) {
        const int at = 2 * x;
        const int is_inside = x < columns;
        const int ax = is_inside * (here[at] - kFlatSlope);
        const int ay = is_inside * (here[at + 1] - kFlatSlope);
        const int bx = is_inside * slope_between(there + at, right, below);
        const int by = is_inside * slope_between(there + at + 1, right, below);
        add_slopes_product(&sums.ours, ax, ay, ax, ay);
        add_slopes_product(&sums.theirs, bx, by, bx, by);
        add_slopes_product(&sums.shared, ax, ay, bx, by);
    }
    return sums;
}

BW_KERNEL void add_tensor(SlopeTensor *sums, SlopeTensor more) {
    sums->xx += more.xx;
    sums->xy += more.xy;
    sums->yy += more.yy;
}

BW_KERNEL WindowMatch match_cell(BW_LOCAL const SlopeTensors *rows, Vector vector) {
    SlopeTensors sums = rows[0];
    for (int y = 1; y < kWindowSize; ++y) {
        add_tensor(&sums.ours, rows[y].ours);
        add_tensor(&sums.theirs, rows[y].theirs);
        add_tensor(&sums.shared, rows[y].shared);
    }
    const int ours = corner_strength(sums.ours);
    const int theirs = corner_strength(sums.theirs);
    const int shared = corner_strength(sums.shared);

    const int correlation = 256 * shared / ((int)floor_sqrt((uint32_t)(ours * theirs)) + 1);
    const int detail = min_int(min_int(ours, theirs), kFullDetail);
    const int ramp = kSureCorrelation - kChanceCorrelation;
    const int matched = detail * clamp_int(correlation - kChanceCorrelation, 0, ramp) / ramp;
    const int length = max_int(abs_int(vector.x), abs_int(vector.y));
    const bool moves = length >= kFlowUnit || (length > 0 && correlation >= kHalfStepCorrelation);
    const WindowMatch match = {detail, moves ? 0 : matched, moves ? matched : 0, 0};
    return match;
}

BW_KERNEL Corner cell_of_window(int column, int row, int which) {
    const Corner cell = {column * kCutWindowSize + which % 2 * kWindowSize,
                         row * kCutWindowSize + which / 2 * kWindowSize};
    return cell;
}

BW_KERNEL WindowMatch match_window(const CutWindowPass *pass, Team team,
                                   BW_LOCAL CutWindowScratch *scratch, int column, int row,
                                   Vector borrowed) {
    const LevelPair pair = {pass->current.fine, pass->reference.fine, 0};
    WindowMatch sum = {0, 0, 0, agreement_of_scans(pass->scanned, column, row, borrowed)};
    for (int i = 0; i < 4; ++i) {
        const Vector vector = refine_cell(&pair, team, cell_of_window(column, row, i),
                                          make_vector(2 * borrowed.x, 2 * borrowed.y));
        if (team.lane == 0)
            scratch->vectors[i] = vector;
    }
    team_sync(team);
    for (int i = team.lane; i < 4 * kWindowSize; i += team.size) {
        const int cell = i / kWindowSize;
        scratch->rows[cell][i % kWindowSize] = tensors_of_row(
            &pair, cell_of_window(column, row, cell), i % kWindowSize, scratch->vectors[cell]);
    }
    team_sync(team);
    for (int i = team.lane; i < 4; i += team.size) {
        const WindowMatch match = match_cell(scratch->rows[i], scratch->vectors[i]);
        sum.detail += match.detail;
        sum.at_rest += match.at_rest;
        sum.moving += match.moving;
    }
    sum.detail = (int32_t)signed_team_sum(team, sum.detail);
    sum.at_rest = (int32_t)signed_team_sum(team, sum.at_rest);
    sum.moving = (int32_t)signed_team_sum(team, sum.moving);
    return sum;
}

// A window has 4x4 squares of 4x4 samples. The shifts divide by those counts.
BW_KERNEL WindowChange measure_change(const CutWindowPass *pass, Team team, int column, int row) {
    int64_t a = 0, b = 0, aa = 0, bb = 0, ab = 0, differences = 0, equal = 0;
    uint64_t least = UINT64_MAX;
    uint64_t our_headroom = 0xffff, their_headroom = 0xffff;
    for (int square = team.lane; square < 16; square += team.size) {
        const int left = column * kCutWindowSize + square % 4 * 4;
        const int top = row * kCutWindowSize + square / 4 * 4;
        int64_t ours = 0, theirs = 0;
        for (int i = 0; i < 16; ++i) {
            const int64_t here = row16(pass->current.brightness, top + i / 4)[left + i % 4];
            const int64_t there = row16(pass->reference.brightness, top + i / 4)[left + i % 4];
            our_headroom = min_u64(our_headroom, (uint64_t)(0xffff - here));
            their_headroom = min_u64(their_headroom, (uint64_t)(0xffff - there));
            ours += here;
            theirs += there;
            const int64_t difference = (here - there) * (here - there);
            differences += difference;
            equal += difference <= (int64_t)pass->least_change * pass->least_change;
            least = min_u64(least, (uint64_t)difference);
        }
        a += ours;
        b += theirs;
        aa += ours * ours;
        bb += theirs * theirs;
        ab += ours * theirs;
    }
    a = signed_team_sum(team, a);
    b = signed_team_sum(team, b);
    aa = signed_team_sum(team, aa);
    bb = signed_team_sum(team, bb);
    ab = signed_team_sum(team, ab);
    differences = signed_team_sum(team, differences);
    least = team_min(team, least);
    our_headroom = team_min(team, our_headroom);
    const int64_t peak = (int64_t)our_headroom - (int64_t)team_min(team, their_headroom);
    const int64_t coarse = (aa - 2 * ab + bb) >> 12;
    WindowChange change;
    change.moved = 0;
    change.mean = (int32_t)(a >> 8);
    change.reference_mean = (int32_t)(b >> 8);
    change.variance = (uint32_t)((16 * aa - a * a) >> 16);
    change.reference_variance = (uint32_t)((16 * bb - b * b) >> 16);
    change.covariance = (int32_t)((16 * ab - a * b) >> 16);
    change.coarse = (uint32_t)coarse;
    change.fine = (uint32_t)((differences >> 8) - coarse);
    change.least = (uint32_t)least;
    change.peak = (uint32_t)(peak * peak);
    change.equal = (int32_t)signed_team_sum(team, equal);
    return change;
}

// The least mean squared difference in brightness around a vector of the fine thumbnail, at every
// other sample. It follows a plain object through noise, which has more detail than the object.
BW_KERNEL uint32_t change_after_motion(const CutWindowPass *pass, Team team, int column, int row,
                                       Vector guess) {
    const Plane ours = pass->current.brightness;
    const Plane theirs = pass->reference.brightness;
    const Corner window = {column * kCutWindowSize, row * kCutWindowSize};
    uint64_t least = UINT64_MAX;
    for (int i = team.lane; i < 9; i += team.size) {
        const Vector vector = step_around(guess, i);
        const int left = clamp_int(window.x + vector.x / kFlowUnit, -kCutWindowSize, theirs.width);
        const int top = clamp_int(window.y + vector.y / kFlowUnit, -kCutWindowSize, theirs.height);
        uint64_t sum = 0;
        for (int y = 0; y < kCutWindowSize; y += 2) {
            BW_UNROLL
            for (int x = 0; x < kCutWindowSize; x += 2) {
                const uint32_t difference = (uint32_t)abs_int(
                    row16(ours, window.y + y)[window.x + x] - row16(theirs, top + y)[left + x]);
                sum += (uint64_t)difference * difference;
            }
        }
        least = min_u64(least, sum);
    }
    return (uint32_t)(team_min(team, least) / kWindowArea);
}

BW_KERNEL void compare_cut_window(const CutWindowPass *pass, Team team,
                                  BW_LOCAL CutWindowScratch *scratch, int column, int row) {
    const Plane plane = pass->current.brightness;
    CutWindow window;
    window.change = measure_change(pass, team, column, row);
    const Vector borrowed = borrow_vector(pass, team, column, row);
    window.match = match_window(pass, team, scratch, column, row, borrowed);
    window.change.moved =
        change_after_motion(pass, team, column, row, make_vector(2 * borrowed.x, 2 * borrowed.y));
    window.may_be_ticker = pass->grid.rows >= kLeastTickerRows &&
                           (row == 0 || row >= pass->grid.rows - 2) && borrowed.y == 0 &&
                           abs_int(borrowed.x) <= kFastestTicker;
    window.area = min_int(plane.width - column * kCutWindowSize, kCutWindowSize) *
                  min_int(plane.height - row * kCutWindowSize, kCutWindowSize);
    if (team.lane == 0)
        pass->windows[row * pass->grid.columns + column] = window;
}

BW_LOCKSTEP_PASS(CutWindowPass, compare_cut_window, 32, CutWindowScratch)

BW_NAMESPACE_END
