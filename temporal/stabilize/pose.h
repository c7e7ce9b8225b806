// Where a camera points: a map that turns, scales and shifts the plane about the picture's middle.
#pragma once

#include "me_core/camera/camera.h"
#include "temporal/plane16.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kTurnBits, 24);
BW_CONSTANT(kNoTurn, 1 << kTurnBits);
BW_CONSTANT(kShiftBits, kCameraBits);

// As complex numbers, it takes z to (cosine + i sine) z + (x + i y). The first two have kTurnBits
// of fraction, and the others count pixels with kShiftBits.
enum { kCosine, kSine, kShiftX, kShiftY, kPoseTerms };

typedef struct Pose {
    int64_t terms[kPoseTerms];
} Pose;

BW_FUNCTION int64_t without_turn_bits(int64_t value) {
    return (value + kNoTurn / 2) >> kTurnBits;
}

// `inner` first. No camera comes near the limits, which keep all products within 63 bits.
BW_FUNCTION Pose compose(Pose outer, Pose inner) {
    const int64_t cosine = outer.terms[kCosine];
    const int64_t sine = outer.terms[kSine];
    Pose pose;
    for (int i = 0; i < kPoseTerms; i += 2) {
        const int64_t limit = (int64_t)1 << (i == kCosine ? 29 : 32);
        const int64_t real = without_turn_bits(cosine * inner.terms[i] - sine * inner.terms[i + 1]);
        const int64_t imaginary =
            without_turn_bits(cosine * inner.terms[i + 1] + sine * inner.terms[i]);
        pose.terms[i] = clamp_i64(real + (i == kShiftX ? outer.terms[kShiftX] : 0), -limit, limit);
        pose.terms[i + 1] =
            clamp_i64(imaginary + (i == kShiftX ? outer.terms[kShiftY] : 0), -limit, limit);
    }
    return pose;
}

BW_FUNCTION Pose invert(Pose pose) {
    const int64_t cosine = pose.terms[kCosine];
    const int64_t sine = pose.terms[kSine];
    const int64_t norm = clamp_i64(without_turn_bits(cosine * cosine + sine * sine), kNoTurn >> 10,
                                   (int64_t)1 << 40);
    const Pose turn = {
        {divide_rounded(cosine * kNoTurn, norm), divide_rounded(-sine * kNoTurn, norm), 0, 0}};
    const Pose shift = {{kNoTurn, 0, -pose.terms[kShiftX], -pose.terms[kShiftY]}};
    return compose(turn, shift);
}

BW_NAMESPACE_END
