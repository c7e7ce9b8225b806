// How a scan is cut up for Huffman decoding in parallel, and what is known of each part.
//
// Restart markers cut a scan into segments; without them it is one. A segment is cut into pieces,
// each for one thread, and a crew takes a group of pieces. A token belongs to the piece that holds
// its first bit.
#pragma once

#include "jpeg_gpu/device/codebook.hpp"
#include "jpeg_gpu/device/crew.hpp"

namespace bw::jpeg::device {

// An odd number of words, so that the threads of a warp read from different banks.
constexpr int kPieceBytes = 33 * 4;
// Before its group a crew decodes this many more, by when a wrong guess has nearly always healed.
constexpr int kRunUpPieces = 16;
constexpr int kGroupPieces = kCrewSize - kRunUpPieces;
// Past the start of a piece, however short, a guess may read 20 bytes. Loads round down by 15.
constexpr int kReadAheadBytes = 48;

// Where a decoder stands as it crosses into a piece. At a segment's start, all is zero.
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

// What comes of decoding a piece from some state. Once each link's entry is the exit of the one
// before, all are right.
struct Link {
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
struct alignas(8) BlockMark {
    int ac_position; // In bits, from the scan's start.
    // Until prediction is undone, only the sum of the differences in its piece...
    uint16_t dc;
    uint8_t piece, component; // ...and which piece of its group that is.
};

// Sums run from the group's start, or from that of its last segment if that is later.
struct Group {
    // After the first pass: whether its links joined, and the exit of the last.
    bool healed;
    State first_exit;
    uint32_t blocks;
    DcSums dc;
    // Its first segment may have begun earlier: in which group, and how many pieces it has here.
    int origin, continued_pieces;
    int first_block, end_block; // Those of the scan that begin in it.
};

// Their list ends with one that marks the scan's end.
struct Segment {
    int first_byte, first_piece;
};

struct ScanPlan {
    Coding coding;
    int table_count;
    // Offsets in the memory of all scans. The data is without stuffing and markers.
    std::size_t codebook_at, segments_at, data_at, marks_at;
    int segment_count, piece_count;
    int blocks, blocks_per_segment;
    int first_group, file; // Among those of all scans.
};

// Of a file.
struct Verdict {
    bool adrift;  // Some links do not join, so nothing else is known yet.
    bool damaged; // The codes are not exactly the scans' blocks.

    [[nodiscard]] BW_FUNCTION bool is_clean() const { return !adrift && !damaged; }
};

// Any number of scans. The items of a pass over them are their groups.
struct Scans {
    std::byte *memory;
    const ScanPlan *plans;
    const int *scan_of_group;
    int group_count;
    int max_table_count;
    Group *groups;
    Link *links;        // kGroupPieces for each group...
    DcSums *predictors; // ...and as many of these, as far as the group knows them.
    Verdict *verdicts;
};

} // namespace bw::jpeg::device
