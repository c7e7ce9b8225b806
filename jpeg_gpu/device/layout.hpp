// Lays out all that decoding some files needs in one allocation. The device has the whole of it,
// and pinned memory mirrors its start, so that one copy uploads every input.
#pragma once

#include "jpeg_gpu/device/from_codes.hpp"
#include "jpeg_gpu/device/group.hpp"

namespace bw::jpeg::device {

template <class T>
struct Region {
    std::size_t at = 0, count = 0;

    [[nodiscard]] std::span<T> in(std::byte *memory) const {
        return {reinterpret_cast<T *>(memory + at), count};
    }
};

struct Layout {
    Layout(std::span<const File *const> files, std::size_t view_count, std::size_t tile_count);

    [[nodiscard]] Scans scans_in(std::byte *memory) const;

    // One for each scan of each file. `coding` and `piece_count` are not yet set.
    std::vector<ScanPlan> draft_plans;
    int max_table_count = 0;

    // Uploaded, as are each scan's codebook, segments and data.
    Region<FileStatus> statuses;
    Region<ScanPlan> plans;
    Region<int> scan_of_group;
    Region<CodedView> views;
    Region<TileRef> tiles;
    std::size_t uploaded_bytes;
    // Mirrored too, in case the host has to synchronise the pieces.
    Region<Group> groups;
    Region<ParsedPiece> parsed;
    std::size_t mirrored_bytes;
    // Only on the device, as are each scan's block starts.
    Region<DcSums> predictors;
    std::size_t bytes = 0;

private:
    template <class T>
    Region<T> append(std::size_t count);
};

} // namespace bw::jpeg::device
