// Scores how likely it is that two pictures are of different shots. docs/true-motion.md has the
// method.
//
// Each function queues passes in `batch`, which owns the memory of what it returns.
#pragma once

#include "base/image.hpp"
#include "me_core/cut/thumbnail.h"
#include "me_core/flow/tone.h"

namespace bw {
class Batch;
}

namespace bw::me {

// `luma` is that of `image` at its full depth, and `curve` was fitted to it.
Thumbnail make_thumbnail(Batch &batch, const Image &image, const Plane &luma,
                         const ToneCurve *curve);

// Sets `score`, in the device's memory, from 0 to kFullCutScore.
void score_cut(Batch &batch, const Thumbnail &current, const Thumbnail &reference, int32_t *score);

// The least score that counts as a cut, for a threshold of 0 to 1.
int least_cut_score(double threshold);

} // namespace bw::me
