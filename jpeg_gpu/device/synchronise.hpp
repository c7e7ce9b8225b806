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
    ParsedPiece parsed[kCrewSize];
    uint32_t counts[kMaxRounds]; // How many pieces each round parses again.
    uint8_t queue[kCrewSize];    // Those pieces, in the current round.
    SegmentSums<uint32_t> blocks;
    LoadedPieces loaded;
};

// Parses pieces again until each one's entry is the previous exit, or `first_entry` for the first.
// Returns false if the rounds run out.
BW_KERNEL bool synchronise(Crew crew, const Coding &coding, State first_entry, int count,
                           SynchroniseScratch &scratch) {
    const LoadedPieces &loaded = scratch.loaded;
    crew.for_each(kMaxRounds, [&](int round) { scratch.counts[round] = 0; });
    for (int round = 0; round < kMaxRounds; ++round) {
        crew.for_each(count, [&](int index) {
            const State entry = index == 0 ? first_entry : scratch.parsed[index - 1].exit;
            if (loaded.ranks[index] == 0 || scratch.parsed[index].entry == entry)
                return;
            scratch.parsed[index].entry = entry;
            scratch.queue[Crew::add(scratch.counts[round], 1)] = static_cast<uint8_t>(index);
        });
        if (scratch.counts[round] == 0)
            return true;
        crew.for_each(static_cast<int>(scratch.counts[round]), [&](int ticket) {
            const int index = scratch.queue[ticket];
            ParsedPiece &result = scratch.parsed[index];
            result = parse_piece(loaded.codebook, coding, loaded.piece(index), result.entry);
        });
    }
    return false;
}

// Stores the results of the group's own pieces, and the group's summary.
BW_KERNEL void store_results(Crew crew, const GroupView &group, int warm_up,
                             SynchroniseScratch &scratch) {
    const int *ranks = scratch.loaded.ranks + warm_up;
    crew.for_each(group.piece_count, [&](int index) {
        group.parsed[index] = scratch.parsed[warm_up + index];
        scratch.blocks[index] = scratch.parsed[warm_up + index].blocks;
    });
    scratch.blocks.add_up(crew, ranks, group.piece_count);
    crew.for_each(1, [&](int) {
        Group &summary = group.summary;
        const int first_segment = scratch.loaded.segments[warm_up];
        summary.blocks = scratch.blocks[group.piece_count - 1];
        summary.start_group =
            group.plan.first_group + (group.first_piece - ranks[0]) / kGroupPieces;
        summary.continued_pieces =
            group.segments()[first_segment + 1].first_piece - group.first_piece;
    });
}

// The first pass synchronises the pieces within each group.
BW_KERNEL void guess_group(Crew crew, const Scans &scans, int item, SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const Coding coding = group.plan.coding;
    const int warm_up = min_int(group.first_piece, kWarmUpPieces);
    const int count = warm_up + group.piece_count;
    const LoadedPieces &loaded = scratch.loaded;
    load_pieces(crew, group, warm_up, scratch.loaded);

    crew.for_each(count, [&](int index) {
        const Piece piece = loaded.piece(index);
        const State entry = loaded.ranks[index] == 0 ? State{} : guess_entry(coding, piece);
        scratch.parsed[index] = parse_piece(loaded.codebook, coding, piece, entry);
    });
    const bool synchronised = synchronise(crew, coding, scratch.parsed[0].entry, count, scratch);
    crew.for_each(1, [&](int) {
        group.summary.synchronised = synchronised;
        group.summary.guessed_exit = scratch.parsed[count - 1].exit;
    });
    store_results(crew, group, warm_up, scratch);
}

// The second pass synchronises each group with the one before. Nearly all already are.
BW_KERNEL void join_group(Crew crew, const Scans &scans, int item, SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const bool continues = group.summary.start_group < item;
    const State entry = continues ? scans.groups[item - 1].guessed_exit : State{};
    if (group.summary.synchronised && group.parsed[0].entry == entry)
        return;
    load_pieces(crew, group, 0, scratch.loaded);
    crew.for_each(group.piece_count,
                  [&](int index) { scratch.parsed[index] = group.parsed[index]; });
    synchronise(crew, group.plan.coding, entry, group.piece_count, scratch);
    store_results(crew, group, 0, scratch);
}

// The host's fallback, called for a scan's groups in order. Parses again each piece that is wrong.
BW_KERNEL void synchronise_serially(Crew crew, const Scans &scans, int item,
                                    SynchroniseScratch &scratch) {
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const LoadedPieces &loaded = scratch.loaded;
    load_pieces(crew, group, 0, scratch.loaded);
    crew.for_each(1, [&](int) {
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
    store_results(crew, group, 0, scratch);
}

} // namespace bw::jpeg::device
