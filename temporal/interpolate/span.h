// Decides which two frames a result lies between, and where. There is one item.
#pragma once

#include "runtime/pass.h"
#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kMostRepeats, 3);
// A result lies between frames n and n + 1, counted from the current one, for n under this.
BW_CONSTANT(kPairs, kMostRepeats + 1);
// The frames around: as many as a run of repeats, and one more, on each side of the current one.
BW_CONSTANT(kAround, 2 * kPairs + 1);

BW_CONSTANT(kTimeBits, 12);
BW_CONSTANT(kWholeTime, 1 << kTimeBits); // From the first of two frames to the second.

typedef struct Span {
    int32_t first; // The first of the two frames, counted from the current one.
    int32_t time;  // 0 to kWholeTime. At either end the result is that frame.
    // The time from the frame before the two, and to the one after them. It is 0 unless the path
    // may be bent through that frame.
    int32_t outer_times[2];
} Span;

typedef struct SpanPass {
    Grid grid;
    int earliest, latest; // The frames that there are, counted from the current one.
    // By frame, the current one being kPairs. Times count 65536ths of the current frame's.
    int64_t times[kAround];
    int64_t now;
    // Against the frame before, or null if that is not to count.
    BW_GLOBAL const int32_t *cut_scores[kAround];
    BW_GLOBAL const int32_t *repeats[kAround];
    int least_cut_score;
    bool takes_nearer;
    BW_GLOBAL Span *span; // Out.
} SpanPass;

BW_KERNEL bool begins_shot(const SpanPass *pass, int frame) {
    BW_GLOBAL const int32_t *score = pass->cut_scores[kPairs + frame];
    return score && *score >= pass->least_cut_score;
}

BW_KERNEL bool is_repeat(const SpanPass *pass, int frame) {
    BW_GLOBAL const int32_t *repeat = pass->repeats[kPairs + frame];
    return repeat && *repeat;
}

// Of the step to `frame` from the one before it, beside the step from frame 0 to frame 1.
BW_KERNEL int outer_time(const SpanPass *pass, int frame) {
    if (frame <= pass->earliest || frame > pass->latest || begins_shot(pass, frame) ||
        is_repeat(pass, frame))
        return 0;
    const int64_t time =
        (pass->times[kPairs + frame] - pass->times[kPairs + frame - 1]) >> (16 - kTimeBits);
    return time >= kWholeTime / 4 && time <= (int64_t)4 * kWholeTime ? (int)time : 0;
}

BW_KERNEL void find_span(const SpanPass *pass, Team team, BW_LOCAL NoScratch *scratch, int item_x,
                         int item_y) {
    (void)team;
    (void)scratch;
    (void)item_x;
    (void)item_y;
    // Frames `start` to `end` show one picture. A longer run is a still, and keeps its frames.
    int start = 0, end = 0;
    while (start > -kPairs && is_repeat(pass, start))
        --start;
    while (end < kPairs && is_repeat(pass, end + 1))
        ++end;
    if (end - start > kMostRepeats || end == pass->latest || begins_shot(pass, end + 1))
        start = end = 0;

    const int64_t length = pass->times[kPairs + end + 1] - pass->times[kPairs + start];
    const int64_t passed = pass->now - pass->times[kPairs + start];
    Span span = {end, (int32_t)((passed * kWholeTime + length / 2) / length), {0, 0}};
    if (pass->takes_nearer || begins_shot(pass, end + 1))
        span.time = 2 * passed > length ? kWholeTime : 0;
    if (span.time == 0)
        span.first = 0;
    if (start == end) {
        span.outer_times[0] = outer_time(pass, 0);
        span.outer_times[1] = outer_time(pass, 2);
    }
    *pass->span = span;
}

BW_PASS(SpanPass, find_span, 1, NoScratch)

BW_KERNEL bool is_between(BW_GLOBAL const Span *span) {
    return span->time > 0 && span->time < kWholeTime;
}

BW_NAMESPACE_END
