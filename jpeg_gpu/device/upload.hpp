// Writes the decoding passes' inputs to pinned memory.
#pragma once

#include "base/parallel.hpp"
#include "jpeg_gpu/device/layout.hpp"

namespace bw::jpeg::device {

// Fills `mirror` with the scans of the layout's files, their plans, and each file's status so far.
// A scan whose restart markers are wrong gets no pieces.
void write_scans(const Layout &layout, std::span<const File *const> files, std::byte *mirror,
                 const ThreadPool &threads);

// Then adds each file's views and their tiles, which point into the device's `memory`.
void write_views(const Layout &layout, std::span<const File *const> files,
                 std::span<const std::vector<View>> views, std::byte *mirror, std::byte *memory);

} // namespace bw::jpeg::device
