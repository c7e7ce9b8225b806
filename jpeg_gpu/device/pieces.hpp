// How a scan is cut up for Huffman decoding in parallel, and what is known of each part.
//
// Restart markers cut a scan into segments; a scan without them is one segment. A segment is cut
// into pieces (the literature's subsequences). A thread takes a piece, and a team takes a group of
// pieces. A token belongs to the piece that holds its first bit.
#pragma once

#include "jpeg_gpu/device/codebook.hpp"
#include "jpeg_gpu/device/steps.hpp"

namespace bw::jpeg::device {

// An odd number of words, so that the threads of a warp read from different banks.
constexpr int kPieceBytes = 33 * 4;
// A team starts this many pieces before its group: enough for nearly any guess to synchronise.
constexpr int kWarmUpPieces = 16;
constexpr int kGroupPieces = kLanes - kWarmUpPieces;
// A guess may read 20 bytes from a piece's start, and a load's size is rounded down by up to 15.
constexpr int kReadAheadBytes = 48;

// A decoder's state as it enters a piece. At a segment's start, every field is zero.
struct State {
    static constexpr int kMaxOvershoot = 63;

    uint16_t fields;

    [[nodiscard]] BW_FUNCTION static State of(int overshoot, int slot, int zigzag) {
        return {static_cast<uint16_t>(overshoot << 10 | slot << 6 | zigzag)};
    }
    [[nodiscard]] BW_FUNCTION int overshoot() const { return fields >> 10; } // Bits into the piece.
    [[nodiscard]] BW_FUNCTION int slot() const { return fields >> 6 & 15; }  // Modulo the period.
    [[nodiscard]] BW_FUNCTION int zigzag() const { return fields & 63; } // The next coefficient.
    [[nodiscard]] BW_FUNCTION bool operator==(State other) const { return fields == other.fields; }
};

// The result of parsing a piece from the state `entry`. The pieces are synchronised, and so right,
// once each one's entry equals the exit of the piece before.
struct ParsedPiece {
    State entry, exit;
    uint16_t blocks; // That end in the piece.
};

// DC differences added up for each component, wrapping as coefficients do.
struct alignas(8) DcSums {
    uint16_t of[kMaxComponents];
};

BW_FUNCTION DcSums operator+(DcSums sums, DcSums more) {
    BW_UNROLL
    for (int component = 0; component < kMaxComponents; ++component)
        sums.of[component] += more.of[component];
    return sums;
}

// All that it takes to decode a block by itself.
struct alignas(8) BlockStart {
    int ac_position; // In bits, from the scan's start.
    // Until prediction is undone, only the sum of the DC differences within the block's piece.
    uint16_t dc;
    uint8_t piece, component; // `piece` counts within the group.
};

// A group's summary. `blocks` and `dc` are sums over the group's part of its last segment.
struct Group {
    // From the first pass: whether the pieces synchronised, and the last piece's exit.
    bool synchronised;
    State guessed_exit;
    uint32_t blocks;
    DcSums dc;
    // The group in which the first segment began, and how many pieces that segment has left.
    int start_group, continued_pieces;
    int first_block, end_block; // The scan's blocks that begin in the group.
};

// A restart interval's data. One more Segment after the last gives the scan's end.
struct Segment {
    int first_byte, first_piece;
};

struct ScanPlan {
    Coding coding;
    int table_count;
    // Offsets in Scans::memory. The data has no stuffed bytes and no markers.
    std::size_t codebook_at, segments_at, data_at, starts_at;
    int segment_count, piece_count;
    int blocks, blocks_per_segment;
    int first_group, file; // Among those of all scans.
};

struct FileStatus {
    bool unsynchronised; // Some pieces are not, so `damaged` means nothing yet.
    bool damaged;        // The codes are invalid, or do not give exactly the scans' blocks.

    [[nodiscard]] BW_FUNCTION bool is_clean() const { return !unsynchronised && !damaged; }
};

// Any number of scans. The items of a pass over them are their groups.
struct Scans {
    std::byte *memory;
    const ScanPlan *plans;
    const int *scan_of_group;
    int group_count;
    int max_table_count;
    Group *groups;
    ParsedPiece *parsed; // kGroupPieces for each group.
    DcSums *predictors;  // As many: the DC sums before each piece, within its group.
    FileStatus *statuses;
};

} // namespace bw::jpeg::device
