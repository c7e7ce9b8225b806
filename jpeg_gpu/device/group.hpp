// Steps that all passes over a group share: loading its pieces, and prefix sums within segments.
#pragma once

#include "jpeg_gpu/device/cursor.hpp"

namespace bw::jpeg::device {

// One group's part of Scans.
struct GroupView {
    BW_KERNEL GroupView(const Scans &scans, int item)
        : plan(scans.plans[scans.scan_of_group[item]]),
          summary(scans.groups[item]),
          status(scans.statuses[plan.file]),
          memory(scans.memory),
          first_piece((item - plan.first_group) * kGroupPieces),
          piece_count(min_int(plan.piece_count - first_piece, kGroupPieces)),
          parsed(scans.parsed + static_cast<std::ptrdiff_t>(item) * kGroupPieces),
          predictors(scans.predictors + static_cast<std::ptrdiff_t>(item) * kGroupPieces) {}

    // Groups are allotted before unstuffing shortens the scan, so the last may have no pieces.
    [[nodiscard]] BW_KERNEL bool is_empty() const { return piece_count <= 0; }
    [[nodiscard]] BW_KERNEL const Segment *segments() const {
        return reinterpret_cast<const Segment *>(memory + plan.segments_at);
    }
    [[nodiscard]] BW_KERNEL BlockStart *starts() const {
        return reinterpret_cast<BlockStart *>(memory + plan.starts_at);
    }

    const ScanPlan &plan;
    Group &summary;
    FileStatus &status;
    std::byte *memory;
    int first_piece, piece_count;
    ParsedPiece *parsed;
    DcSums *predictors;
};

// A run of pieces in scratch memory.
struct LoadedPieces {
    int segments[kLanes];
    int ranks[kLanes];           // Each piece's index in its segment.
    int first_bytes[kLanes + 1]; // In the scan.
    int origin;                  // The byte that `words` begin with.
    alignas(16) uint32_t words[(15 + kLanes * kPieceBytes + kReadAheadBytes) / 4];
    CodeTable codebook[kMaxTables]; // Last, so that unused tables need no memory.

    [[nodiscard]] BW_KERNEL Piece piece(int index) const {
        return {words, (first_bytes[index] - origin) * 8, (first_bytes[index + 1] - origin) * 8};
    }
};

BW_KERNEL int segment_of(const GroupView &group, int piece) {
    int low = 0;
    for (int high = group.plan.segment_count; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (group.segments()[middle].first_piece <= piece)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// Loads a group's pieces, preceded by the last `warm_up` pieces of the group before.
BW_KERNEL void load_pieces(Team team, const GroupView &group, int warm_up, LoadedPieces &loaded) {
    const int count = warm_up + group.piece_count;
    for_each(team, count, [&](int index) {
        const int piece = group.first_piece - warm_up + index;
        loaded.segments[index] = segment_of(group, piece);
        const Segment *segment = group.segments() + loaded.segments[index];
        loaded.ranks[index] = piece - segment->first_piece;
        const int first_byte = segment->first_byte + loaded.ranks[index] * kPieceBytes;
        loaded.first_bytes[index] = first_byte;
        if (index == 0)
            loaded.origin = first_byte / 16 * 16;
        if (index == count - 1)
            loaded.first_bytes[count] = min_int(first_byte + kPieceBytes, segment[1].first_byte);
    });

    const int bytes = loaded.first_bytes[count] + kReadAheadBytes - loaded.origin;
    copy(team, loaded.words, group.memory + group.plan.data_at + loaded.origin, bytes / 16 * 16);
    copy(team, loaded.codebook, group.memory + group.plan.codebook_at,
         group.plan.table_count * static_cast<int>(sizeof(CodeTable)));
}

// Prefix sums over the pieces of a group, which restart at each segment.
template <class T>
struct SegmentSums {
    static constexpr int kSteps = 8; // Even, so that the sums end where the terms began.
    static_assert(1 << kSteps >= kGroupPieces);

    T values[2][kGroupPieces];

    // A piece's term; after add_up(), the sum up to and including it.
    BW_KERNEL T &operator[](int index) { return values[0][index]; }

    BW_KERNEL void add_up(Team team, const int *ranks, int count) {
        for (int step = 0; step < kSteps; ++step)
            for_each(team, count, [&](int index) {
                const T *from = values[step % 2];
                const int reach = 1 << step;
                values[1 - step % 2][index] = reach <= min_int(index, ranks[index])
                                                  ? from[index] + from[index - reach]
                                                  : from[index];
            });
    }

    [[nodiscard]] BW_KERNEL T before(int index, const int *ranks) const {
        return index > 0 && ranks[index] > 0 ? values[0][index - 1] : T{};
    }
};

// Visits, in one step, the earlier groups that share group `item`'s first segment.
template <class Visit>
BW_KERNEL void for_earlier_groups(Team team, const Scans &scans, int item, const Visit &visit) {
    const int start = scans.groups[item].start_group;
    for_each(team, item - start, [&](int index) { visit(scans.groups[start + index]); });
}

// An item is a group.
struct GroupPass {
    Grid grid;
    Scans scans;
};

} // namespace bw::jpeg::device
