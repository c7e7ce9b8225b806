#include "jpeg_gpu/device/upload.hpp"

#include "jpeg_gpu/device/unstuff.hpp"

#include <algorithm>

namespace bw::jpeg::device {
namespace {

// One thread's share of a scan.
struct Share {
    const Scan *scan;
    ScanPlan *plan;
    Bytes bytes;
    bool first, last;  // In its scan.
    ScanCounts counts; // Of the scan up to the share's start; once it is copied, up to its end.
    bool regular = false;
};

uint8_t *data_of(const ScanPlan &plan, std::byte *memory) {
    return reinterpret_cast<uint8_t *>(memory + plan.data_at);
}

CodeTable *codebook_of(const ScanPlan &plan, std::byte *memory) {
    return reinterpret_cast<CodeTable *>(memory + plan.codebook_at);
}

// Without the extra Segment that gives the scan's end.
std::span<Segment> segments_of(const ScanPlan &plan, std::byte *memory) {
    return Region<Segment>{plan.segments_at, static_cast<std::size_t>(plan.segment_count)}.in(
        memory);
}

std::vector<Share> cut_scans(std::span<const File *const> files, ScanPlan *plan) {
    std::vector<Share> shares;
    for (const File *file : files)
        for (const Scan &scan : file->scans) {
            const std::vector<Bytes> parts = shares_of(scan.data);
            for (const Bytes &part : parts)
                shares.push_back(
                    {&scan, plan, part, &part == &parts.front(), &part == &parts.back()});
            ++plan;
        }
    return shares;
}

// Finds where each share's output begins. A scan's last share need not be counted.
void place_shares(std::span<Share> shares, const ThreadPool &threads) {
    std::vector<Share *> later;
    for (Share &share : shares)
        if (!share.first)
            later.push_back(&share);
    threads.for_ranges(static_cast<int>(later.size()), [&](int first, int last) {
        for (int i = first; i < last; ++i)
            later[i]->counts = counts_of(later[i][-1].bytes);
    });
    for (Share *share : later) {
        share->counts.bytes += share[-1].counts.bytes;
        share->counts.restarts += share[-1].counts.restarts;
    }
}

// False if a segment is missing or empty.
bool cut_into_pieces(ScanPlan &plan, const ScanCounts &total, std::byte *mirror) {
    if (total.restarts + 1 != plan.segment_count)
        return false;
    std::fill_n(data_of(plan, mirror) + total.bytes, kReadAheadBytes, 0);
    Segment *segments = segments_of(plan, mirror).data();
    segments[0] = {};
    segments[plan.segment_count].first_byte = total.bytes;
    for (int i = 0; i < plan.segment_count; ++i) {
        const int bytes = segments[i + 1].first_byte - segments[i].first_byte;
        if (bytes == 0)
            return false;
        segments[i + 1].first_piece = segments[i].first_piece + divide_up(bytes, kPieceBytes);
    }
    plan.piece_count = segments[plan.segment_count].first_piece;
    return true;
}

// Tells the view where the blocks of a scan's components are.
void attach_scan(const Frame &frame, const Scan &scan, const ScanPlan &plan, std::byte *memory,
                 CodedView &coded) {
    for (ViewComponent &component : std::span(coded.view.components, coded.view.component_count)) {
        if (std::ranges::count(scan.components, component.index, &ScanComponent::index) == 0)
            continue;
        component.order = order_in_scan(frame, scan, component.index);
        coded.components[component.index] = {
            reinterpret_cast<const uint32_t *>(data_of(plan, memory)),
            reinterpret_cast<const BlockStart *>(memory + plan.starts_at),
            codebook_of(plan, memory) + plan.coding.ac_tables.at(component.order.first_block)};
    }
}

} // namespace

void write_scans(const Layout &layout, std::span<const File *const> files, std::byte *mirror,
                 const ThreadPool &threads) {
    const std::span plans = layout.plans.in(mirror);
    std::ranges::copy(layout.draft_plans, plans.begin());
    std::vector<Share> shares = cut_scans(files, plans.data());
    place_shares(shares, threads);

    threads.for_ranges(static_cast<int>(shares.size()), [&](int first, int last) {
        for (Share &share : std::span(shares).subspan(first, last - first)) {
            ScanPlan &plan = *share.plan;
            ScanCounts counts = share.counts; // A copy, to avoid false sharing.
            share.regular =
                unstuff(share.bytes, counts, data_of(plan, mirror), segments_of(plan, mirror));
            share.counts = counts;
            if (share.first) {
                plan.coding = coding_of(files[plan.file]->frame, *share.scan);
                write_codebook(*share.scan, codebook_of(plan, mirror));
            }
        }
    });

    const std::span statuses = layout.statuses.in(mirror);
    std::ranges::fill(statuses, FileStatus{});
    for (const Share &share : shares) {
        bool &damaged = statuses[share.plan->file].damaged;
        damaged = damaged || !share.regular ||
                  (share.last && !cut_into_pieces(*share.plan, share.counts, mirror));
    }

    const std::span scan_of_group = layout.scan_of_group.in(mirror);
    for (int group = 0, scan = 0; group < std::ssize(scan_of_group); ++group) {
        if (scan + 1 < std::ssize(plans) && plans[scan + 1].first_group == group)
            ++scan;
        scan_of_group[group] = scan;
    }
}

void write_views(const Layout &layout, std::span<const File *const> files,
                 std::span<const std::vector<View>> views, std::byte *mirror, std::byte *memory) {
    const ScanPlan *plans = layout.plans.in(mirror).data();
    TileRef *tile = layout.tiles.in(mirror).data();
    int view_index = 0;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const File &file = *files[index];
        for (const View &view : views[index]) {
            CodedView &coded = layout.views.in(mirror)[view_index];
            coded = {.view = view, .status = &layout.statuses.in(memory)[index]};
            for (std::size_t scan = 0; scan < file.scans.size(); ++scan)
                attach_scan(file.frame, file.scans[scan], plans[scan], memory, coded);
            for (int rank = 0, count = tile_count(view); rank < count; ++rank)
                *tile++ = {view_index, rank};
            ++view_index;
        }
        plans += file.scans.size();
    }
}

} // namespace bw::jpeg::device
