// Takes the stuffed zeros and the restart markers out of a scan on its way to pinned memory, where
// that costs little more than the copy itself.
#pragma once

#include "jpeg_gpu/device/pieces.hpp"

namespace bw::jpeg::device {

// What a part of a scan holds: bytes once unstuffed, and restart markers.
struct ScanCounts {
    int bytes = 0, restarts = 0;
};

// Cuts a scan into one or more shares, each enough work for a thread.
std::vector<Bytes> shares_of(Bytes scan);

ScanCounts counts_of(Bytes share);

// Copies a share to its place in `data`, and sets first_byte of each segment that begins in it.
// `counts` are those of the earlier shares, and this share's are added. Returns false if a restart
// marker is out of order, or if there are too many.
bool unstuff(Bytes share, ScanCounts &counts, uint8_t *data, std::span<Segment> segments);

} // namespace bw::jpeg::device
