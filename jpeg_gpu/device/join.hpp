// The second pass: it synchronises each group with the one before. Nearly all already are.
#pragma once

#include "jpeg_gpu/device/synchronise.hpp"

namespace bw::jpeg::device {

struct JoinPass : GroupPass {};

BW_KERNEL void join_group(const JoinPass *pass, Team team, SynchroniseScratch *memory, int item,
                          int /*row*/, int /*variant*/) {
    const Scans &scans = pass->scans;
    SynchroniseScratch &scratch = *memory;
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    const bool continues = group.summary.start_group < item;
    const State entry = continues ? scans.groups[item - 1].guessed_exit : State{};
    if (group.summary.synchronised && group.parsed[0].entry == entry)
        return;
    load_pieces(team, group, 0, scratch.loaded);
    for_each(team, group.piece_count,
             [&](int index) { scratch.parsed[index] = group.parsed[index]; });
    synchronise(team, group.plan.coding, entry, group.piece_count, scratch);
    store_results(team, group, 0, scratch);
}

BW_BLOCK_PASS(JoinPass, join_group, SynchroniseScratch, blocks_of(4))

} // namespace bw::jpeg::device
