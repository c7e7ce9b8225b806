// Finds the state in which a serial decoder would enter each piece.
//
// Huffman codes self-synchronise: a decoder that starts in a wrong state soon reaches a right one.
// So each piece is parsed from a guess, and parsed again whenever its entry differs from the exit
// of the piece before. Each round has fewer such pieces, and packs them into the first warps.
//
// Some streams never self-synchronise, and a round then corrects only one piece. So the rounds are
// bounded, and the host, which is quicker at serial work, corrects the rest.
#pragma once

#include "jpeg_gpu/device/group.hpp"

namespace bw::jpeg::device {

constexpr int kMaxRounds = 48; // In one pass.

struct SynchroniseScratch {
    ParsedPiece parsed[kLanes];
    uint32_t counts[kMaxRounds]; // How many pieces each round parses again.
    uint8_t queue[kLanes];       // Those pieces, in the current round.
    SegmentSums<uint32_t> blocks;
    LoadedPieces loaded;
};

// Parses pieces again until each one's entry is the previous exit, or `first_entry` for the first.
// Returns false if the rounds run out.
BW_KERNEL bool synchronise(Team team, const Coding &coding, State first_entry, int count,
                           SynchroniseScratch &scratch) {
    const LoadedPieces &loaded = scratch.loaded;
    for_each(team, kMaxRounds, [&](int round) { scratch.counts[round] = 0; });
    for (int round = 0; round < kMaxRounds; ++round) {
        for_each(team, count, [&](int index) {
            const State entry = index == 0 ? first_entry : scratch.parsed[index - 1].exit;
            if (loaded.ranks[index] == 0 || scratch.parsed[index].entry == entry)
                return;
            scratch.parsed[index].entry = entry;
            scratch.queue[scratch_add(&scratch.counts[round], 1)] = static_cast<uint8_t>(index);
        });
        if (scratch.counts[round] == 0)
            return true;
        for_each(team, static_cast<int>(scratch.counts[round]), [&](int ticket) {
            const int index = scratch.queue[ticket];
            ParsedPiece &result = scratch.parsed[index];
            result = parse_piece(loaded.codebook, coding, loaded.piece(index), result.entry);
        });
    }
    return false;
}

// Stores the results of the group's own pieces, and the group's summary.
BW_KERNEL void store_results(Team team, const GroupView &group, int warm_up,
                             SynchroniseScratch &scratch) {
    const int *ranks = scratch.loaded.ranks + warm_up;
    for_each(team, group.piece_count, [&](int index) {
        group.parsed[index] = scratch.parsed[warm_up + index];
        scratch.blocks[index] = scratch.parsed[warm_up + index].blocks;
    });
    scratch.blocks.add_up(team, ranks, group.piece_count);
    for_each(team, 1, [&](int) {
        Group &summary = group.summary;
        const int first_segment = scratch.loaded.segments[warm_up];
        summary.blocks = scratch.blocks[group.piece_count - 1];
        summary.start_group =
            group.plan.first_group + (group.first_piece - ranks[0]) / kGroupPieces;
        summary.continued_pieces =
            group.segments()[first_segment + 1].first_piece - group.first_piece;
    });
}

// The host's fallback, called for a scan's groups in order. Parses again each piece that is wrong.
BW_KERNEL void synchronise_serially(Team team, const Scans &scans, int item,
                                    SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const LoadedPieces &loaded = scratch.loaded;
    load_pieces(team, group, 0, scratch.loaded);
    for_each(team, 1, [&](int) {
        State entry = loaded.ranks[0] == 0 ? State{} : group.parsed[-1].exit;
        for (int index = 0; index < group.piece_count; ++index) {
            ParsedPiece result = group.parsed[index];
            if (loaded.ranks[index] > 0 && result.entry != entry)
                result =
                    parse_piece(loaded.codebook, group.plan.coding, loaded.piece(index), entry);
            scratch.parsed[index] = result;
            entry = result.exit;
        }
    });
    store_results(team, group, 0, scratch);
}

} // namespace bw::jpeg::device
