// Builds a picture's pyramid. Each function queues passes in `batch`, which owns the memory.
#pragma once

#include "me_core/flow/pyramid.h"
#include "me_core/flow/tone.h"

#include <array>
#include <span>

namespace bw {
class Batch;
}

namespace bw::me {

struct Pyramid {
    std::array<Level, kMaxLevels> levels; // Level 0 is the picture.
    int top;                              // The coarsest that was built.
    const ToneCurve *curve = nullptr;     // That of the levels, if they have one.
};

// For goal=coding: the top 8 bits of `luma`, and no slopes.
Pyramid build_coding_pyramid(Batch &batch, const Plane &luma);

// For goal=motion: `luma` after its tone curve, with slopes.
Pyramid build_motion_pyramid(Batch &batch, const Plane &luma, const ToneCurve *curve);

const ToneCurve *fit_tone_curve(Batch &batch, const Plane &luma);

// Of an 8-bit plane.
Plane halve(Batch &batch, const Plane &source);

// For up to kMaxLevels levels, the widest first.
void add_slopes(Batch &batch, std::span<Level> levels, const ToneCurve *curve);

} // namespace bw::me
