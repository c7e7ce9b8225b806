// Finds the state in which a serial decoder would enter each piece.
//
// Huffman codes heal: a decoder that starts in a wrong state soon falls in with the right one. So
// each piece is skimmed from a guess, and then again whenever the exit of the piece before differs
// from its entry. Ever fewer do, and they are packed into the first warps.
//
// Some streams never heal, and there the truth advances by one piece a round. The rounds are
// bounded, and the host, which is quicker at serial work, mends what they leave.
#pragma once

#include "jpeg_gpu/device/group.hpp"

namespace bw::jpeg::device {

constexpr int kMaxRounds = 48; // In one pass.

struct SynchroniseScratch {
    Link links[kCrewSize];
    uint32_t counts[kMaxRounds]; // Of the pieces that each round skims again...
    uint8_t queue[kCrewSize];    // ...and which they are.
    SegmentSums<uint32_t> blocks;
    LoadedPieces loaded;
};

// Skims again what does not join, and returns whether all does in the end. The first piece's entry
// is to be `first_entry`.
BW_KERNEL bool heal(Crew crew, const Coding &coding, State first_entry, int count,
                    SynchroniseScratch &scratch) {
    const LoadedPieces &loaded = scratch.loaded;
    crew.for_each(kMaxRounds, [&](int round) { scratch.counts[round] = 0; });
    for (int round = 0; round < kMaxRounds; ++round) {
        crew.for_each(count, [&](int index) {
            const State entry = index == 0 ? first_entry : scratch.links[index - 1].exit;
            if (loaded.ranks[index] == 0 || scratch.links[index].entry == entry)
                return;
            scratch.links[index].entry = entry;
            scratch.queue[Crew::add(scratch.counts[round], 1)] = static_cast<uint8_t>(index);
        });
        if (scratch.counts[round] == 0)
            return true;
        crew.for_each(static_cast<int>(scratch.counts[round]), [&](int ticket) {
            const int index = scratch.queue[ticket];
            Link &link = scratch.links[index];
            link = skim(loaded.codebook, coding, loaded.piece(index), link.entry);
        });
    }
    return false;
}

// Stores the links that follow the run-up, and what later passes need to know of their group.
BW_KERNEL void store_links(Crew crew, const GroupView &group, int run_up,
                           SynchroniseScratch &scratch) {
    const int *ranks = scratch.loaded.ranks + run_up;
    crew.for_each(group.piece_count, [&](int index) {
        group.links[index] = scratch.links[run_up + index];
        scratch.blocks[index] = scratch.links[run_up + index].blocks;
    });
    scratch.blocks.add_up(crew, ranks, group.piece_count);
    crew.for_each(1, [&](int) {
        Group &summary = group.summary;
        const int first_segment = scratch.loaded.segments[run_up];
        summary.blocks = scratch.blocks[group.piece_count - 1];
        summary.origin = group.plan.first_group + (group.first_piece - ranks[0]) / kGroupPieces;
        summary.continued_pieces =
            group.segments()[first_segment + 1].first_piece - group.first_piece;
    });
}

// The first pass: each group by itself.
BW_KERNEL void guess_group(Crew crew, const Scans &scans, int item, SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const Coding coding = group.plan.coding;
    const int run_up = min_int(group.first_piece, kRunUpPieces);
    const int count = run_up + group.piece_count;
    const LoadedPieces &loaded = scratch.loaded;
    load_pieces(crew, group, run_up, scratch.loaded);

    crew.for_each(count, [&](int index) {
        const Piece piece = loaded.piece(index);
        const State entry = loaded.ranks[index] == 0 ? State{} : guess_entry(coding, piece);
        scratch.links[index] = skim(loaded.codebook, coding, piece, entry);
    });
    const bool healed = heal(crew, coding, scratch.links[0].entry, count, scratch);
    crew.for_each(1, [&](int) {
        group.summary.healed = healed;
        group.summary.first_exit = scratch.links[count - 1].exit;
    });
    store_links(crew, group, run_up, scratch);
}

// The second pass: each group after what the one before it found. Nearly all have nothing to do.
BW_KERNEL void join_group(Crew crew, const Scans &scans, int item, SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const bool continues = group.summary.origin < item;
    const State entry = continues ? scans.groups[item - 1].first_exit : State{};
    if (group.summary.healed && group.links[0].entry == entry)
        return;
    load_pieces(crew, group, 0, scratch.loaded);
    crew.for_each(group.piece_count, [&](int index) { scratch.links[index] = group.links[index]; });
    heal(crew, group.plan.coding, entry, group.piece_count, scratch);
    store_links(crew, group, 0, scratch);
}

// The last resort, for the groups of a scan in their order: one walk that skims what does not join.
BW_KERNEL void mend_group(Crew crew, const Scans &scans, int item, SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const LoadedPieces &loaded = scratch.loaded;
    load_pieces(crew, group, 0, scratch.loaded);
    crew.for_each(1, [&](int) {
        State entry = loaded.ranks[0] == 0 ? State{} : group.links[-1].exit;
        for (int index = 0; index < group.piece_count; ++index) {
            Link link = group.links[index];
            if (loaded.ranks[index] > 0 && link.entry != entry)
                link = skim(loaded.codebook, group.plan.coding, loaded.piece(index), entry);
            scratch.links[index] = link;
            entry = link.exit;
        }
    });
    store_links(crew, group, 0, scratch);
}

} // namespace bw::jpeg::device
