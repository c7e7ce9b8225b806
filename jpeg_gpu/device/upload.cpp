#include "jpeg_gpu/device/upload.hpp"

#include "jpeg_gpu/device/unstuff.hpp"

#include <algorithm>

namespace bw::jpeg::device {
namespace {

// One thread's share of a scan.
struct Stretch {
    const Scan *scan;
    ScanPlan *plan;
    Bytes bytes;
    bool first, last; // In its scan.
    Tally tally;      // Of the scan up to its start, and once it is copied up to its end.
    bool regular = false;
};

uint8_t *data_of(const ScanPlan &plan, std::byte *memory) {
    return reinterpret_cast<uint8_t *>(memory + plan.data_at);
}

CodeTable *codebook_of(const ScanPlan &plan, std::byte *memory) {
    return reinterpret_cast<CodeTable *>(memory + plan.codebook_at);
}

// Without the one that marks the end.
std::span<Segment> segments_of(const ScanPlan &plan, std::byte *memory) {
    return Region<Segment>{plan.segments_at, static_cast<std::size_t>(plan.segment_count)}.in(
        memory);
}

std::vector<Stretch> cut_scans(std::span<const File *const> files, ScanPlan *plan) {
    std::vector<Stretch> stretches;
    for (const File *file : files)
        for (const Scan &scan : file->scans) {
            const std::vector<Bytes> parts = stretches_of(scan.data);
            for (const Bytes &part : parts)
                stretches.push_back(
                    {&scan, plan, part, &part == &parts.front(), &part == &parts.back()});
            ++plan;
        }
    return stretches;
}

// Nothing follows a scan's last stretch, so a short scan is never counted.
void place_stretches(std::span<Stretch> stretches, const ThreadPool &threads) {
    std::vector<Stretch *> later;
    for (Stretch &stretch : stretches)
        if (!stretch.first)
            later.push_back(&stretch);
    threads.for_ranges(static_cast<int>(later.size()), [&](int first, int last) {
        for (int i = first; i < last; ++i)
            later[i]->tally = tally_of(later[i][-1].bytes);
    });
    for (Stretch *stretch : later) {
        stretch->tally.bytes += stretch[-1].tally.bytes;
        stretch->tally.restarts += stretch[-1].tally.restarts;
    }
}

// False if a segment is missing or empty.
bool cut_into_pieces(ScanPlan &plan, const Tally &total, std::byte *mirror) {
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
            reinterpret_cast<const BlockMark *>(memory + plan.marks_at),
            codebook_of(plan, memory) + plan.coding.ac_tables.at(component.order.first_block)};
    }
}

} // namespace

void write_scans(const Layout &layout, std::span<const File *const> files, std::byte *mirror,
                 const ThreadPool &threads) {
    const std::span plans = layout.plans.in(mirror);
    std::ranges::copy(layout.draft_plans, plans.begin());
    std::vector<Stretch> stretches = cut_scans(files, plans.data());
    place_stretches(stretches, threads);

    threads.for_ranges(static_cast<int>(stretches.size()), [&](int first, int last) {
        for (Stretch &stretch : std::span(stretches).subspan(first, last - first)) {
            ScanPlan &plan = *stretch.plan;
            Tally tally = stretch.tally; // Away from other threads' stretches.
            stretch.regular =
                unstuff(stretch.bytes, tally, data_of(plan, mirror), segments_of(plan, mirror));
            stretch.tally = tally;
            if (stretch.first) {
                plan.coding = coding_of(files[plan.file]->frame, *stretch.scan);
                write_codebook(*stretch.scan, codebook_of(plan, mirror));
            }
        }
    });

    const std::span verdicts = layout.verdicts.in(mirror);
    std::ranges::fill(verdicts, Verdict{});
    for (const Stretch &stretch : stretches) {
        bool &damaged = verdicts[stretch.plan->file].damaged;
        damaged = damaged || !stretch.regular ||
                  (stretch.last && !cut_into_pieces(*stretch.plan, stretch.tally, mirror));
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
            coded = {.view = view, .verdict = &layout.verdicts.in(memory)[index]};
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
