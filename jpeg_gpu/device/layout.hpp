// Where everything that decoding some files takes lies in one run of memory. The device has all of
// it, and pinned memory mirrors its start, so one copy brings the device all that it needs.
#pragma once

#include "jpeg_gpu/device/passes.hpp"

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

    // Of each file's scans in turn. They have no coding and no pieces yet.
    std::vector<ScanPlan> draft_plans;
    int max_table_count = 0;

    // Uploaded, as are each scan's codebook, segments and data.
    Region<Verdict> verdicts;
    Region<ScanPlan> plans;
    Region<int> scan_of_group;
    Region<CodedView> views;
    Region<TileRef> tiles;
    std::size_t uploaded_bytes;
    // Mirrored, for the host to mend.
    Region<Group> groups;
    Region<Link> links;
    std::size_t mirrored_bytes;
    // The device's alone, as are each scan's marks.
    Region<DcSums> predictors;
    std::size_t bytes = 0;

private:
    template <class T>
    Region<T> append(std::size_t count);
};

} // namespace bw::jpeg::device
