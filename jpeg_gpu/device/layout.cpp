#include "jpeg_gpu/device/layout.hpp"

#include <algorithm>

namespace bw::jpeg::device {

template <class T>
Region<T> Layout::append(std::size_t count) {
    constexpr std::size_t kAlignment = 64; // Threads that fill neighbours share no cache line.
    const Region<T> region{bytes, count};
    bytes += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    return region;
}

Layout::Layout(std::span<const File *const> files, std::size_t view_count, std::size_t tile_count) {
    int group_count = 0;
    for (int file = 0; file < std::ssize(files); ++file)
        for (const Scan &scan : files[file]->scans) {
            const BlockOrder order =
                order_in_scan(files[file]->frame, scan, scan.components[0].index);
            const int mcus = order.mcus_x * order.mcus_y;
            const int mcus_per_segment = scan.restart_interval > 0 ? scan.restart_interval : mcus;
            ScanPlan plan{.table_count = count_tables(scan),
                          .segment_count = divide_up(mcus, mcus_per_segment),
                          .blocks = mcus * order.blocks_per_mcu,
                          .blocks_per_segment = mcus_per_segment * order.blocks_per_mcu,
                          .first_group = group_count,
                          .file = file};
            plan.codebook_at = append<CodeTable>(plan.table_count).at;
            plan.segments_at = append<Segment>(plan.segment_count + 1).at;
            plan.data_at = append<uint8_t>(scan.data.size() + kReadAheadBytes).at;
            draft_plans.push_back(plan);

            const int whole_pieces = static_cast<int>(scan.data.size() / kPieceBytes);
            group_count += divide_up(whole_pieces + plan.segment_count, kGroupPieces);
            max_table_count = std::max(max_table_count, plan.table_count);
        }
    statuses = append<FileStatus>(files.size());
    plans = append<ScanPlan>(draft_plans.size());
    scan_of_group = append<int>(group_count);
    views = append<CodedView>(view_count);
    tiles = append<TileRef>(tile_count);
    uploaded_bytes = bytes;

    groups = append<Group>(group_count);
    parsed = append<ParsedPiece>(groups.count * kGroupPieces);
    mirrored_bytes = bytes;

    predictors = append<DcSums>(parsed.count);
    for (ScanPlan &plan : draft_plans)
        plan.starts_at = append<BlockStart>(plan.blocks).at;
}

Scans Layout::scans_in(std::byte *memory) const {
    return {.memory = memory,
            .plans = plans.in(memory).data(),
            .scan_of_group = scan_of_group.in(memory).data(),
            .group_count = static_cast<int>(groups.count),
            .max_table_count = max_table_count,
            .groups = groups.in(memory).data(),
            .parsed = parsed.in(memory).data(),
            .predictors = predictors.in(memory).data(),
            .statuses = statuses.in(memory).data()};
}

} // namespace bw::jpeg::device
