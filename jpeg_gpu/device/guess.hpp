// The first pass: it synchronises the pieces within each group.
#pragma once

#include "jpeg_gpu/device/synchronise.hpp"

namespace bw::jpeg::device {

struct GuessPass : GroupPass {};

BW_KERNEL void guess_group(const GuessPass *pass, Team team, SynchroniseScratch *memory, int item,
                           int /*row*/, int /*variant*/) {
    const Scans &scans = pass->scans;
    SynchroniseScratch &scratch = *memory;
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const Coding coding = group.plan.coding;
    const int warm_up = min_int(group.first_piece, kWarmUpPieces);
    const int count = warm_up + group.piece_count;
    const LoadedPieces &loaded = scratch.loaded;
    load_pieces(team, group, warm_up, scratch.loaded);

    for_each(team, count, [&](int index) {
        const Piece piece = loaded.piece(index);
        const State entry = loaded.ranks[index] == 0 ? State{} : guess_entry(coding, piece);
        scratch.parsed[index] = parse_piece(loaded.codebook, coding, piece, entry);
    });
    const bool synchronised = synchronise(team, coding, scratch.parsed[0].entry, count, scratch);
    for_each(team, 1, [&](int) {
        group.summary.synchronised = synchronised;
        group.summary.guessed_exit = scratch.parsed[count - 1].exit;
    });
    store_results(team, group, warm_up, scratch);
}

BW_BLOCK_PASS(GuessPass, guess_group, SynchroniseScratch, blocks_of(4))

} // namespace bw::jpeg::device
