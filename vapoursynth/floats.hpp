// Takes float clips through 16-bit integers, which is what the library filters.
//
// Gray and YUV become limited range, which leaves room for all that was below black or above white
// in a video. RGB and alpha become full range. Values beyond that room are clipped.
#pragma once

#include "vapoursynth/node.hpp"

namespace bw::vs {

// `clip` with integer samples. It caches enough frames for requests of `window` frames each, so
// that its source is asked for a frame only once: mpv's cannot go back.
Clip as_integers(const Clip &clip, int window);

// What a frame of as_integers() was made from.
Frame original_of(const Frame &frame);

// `result` in the format of original_of(source), with that frame's properties. If the filter
// `only_corrects`, or has not changed a plane, the result gets back what the 16 bits had dropped.
Frame in_original_format(const Frame &result, const Frame &source, bool only_corrects);

} // namespace bw::vs
