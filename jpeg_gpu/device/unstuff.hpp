// Takes the stuffed zeros and the restart markers out of a scan on its way to pinned memory, where
// that costs little more than the copy itself.
#pragma once

#include "jpeg_gpu/device/pieces.hpp"

namespace bw::jpeg::device {

// How much of a scan some of its bytes come to.
struct Tally {
    int bytes = 0, restarts = 0;
};

// Cuts a scan into at least one stretch, each enough work for a thread.
std::vector<Bytes> stretches_of(Bytes scan);

Tally tally_of(Bytes stretch);

// Copies a stretch to its place in `data`, and notes the first byte of each segment that begins in
// it. `tally` is that of the stretches before, and then includes this one. False if a marker is out
// of order, or begins a segment that there should not be.
bool unstuff(Bytes stretch, Tally &tally, uint8_t *data, std::span<Segment> segments);

} // namespace bw::jpeg::device
