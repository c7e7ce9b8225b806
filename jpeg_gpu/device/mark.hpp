// Decodes synchronised pieces, checks their codes, and records each block's start: where its AC
// codes begin, and its DC coefficient. Any thread can then decode any block, so coefficients never
// have to be stored.
#pragma once

#include "jpeg_gpu/device/group.hpp"

namespace bw::jpeg::device {

struct MarkScratch {
    uint32_t carried_blocks;
    SegmentSums<uint32_t> blocks;
    SegmentSums<DcSums> dc;
    LoadedPieces loaded;
};

// Records the blocks that begin in piece `index`. `blocks_before` blocks of its segment end before
// the piece. Returns false if the codes are damaged.
BW_KERNEL bool mark_piece(const GroupView &group, int index, uint32_t blocks_before,
                          MarkScratch &scratch) {
    const ScanPlan &plan = group.plan;
    const Coding coding = plan.coding;
    const LoadedPieces &loaded = scratch.loaded;
    const int segment = loaded.segments[index];
    const int first_block = segment * plan.blocks_per_segment;
    const int end_block = min_int(first_block + plan.blocks_per_segment, plan.blocks);
    if (blocks_before > static_cast<uint32_t>(end_block - first_block))
        return false;
    int block = first_block + static_cast<int>(blocks_before);

    const Piece piece = loaded.piece(index);
    const State entry = group.parsed[index].entry;
    Cursor cursor(loaded.codebook, coding, coding.slots, piece,
                  State::of(entry.overshoot(), block % coding.slots, entry.zigzag()));
    if (index == 0)
        group.summary.first_block = block + !cursor.at_dc();

    BlockStart *const starts = group.starts();
    const int origin = loaded.origin * 8;
    bool invalid = false;
    while (cursor.in_piece() && block < end_block) {
        const Token token = cursor.token();
        invalid |= token.is_invalid();
        if (cursor.at_dc()) {
            const int component = coding.components.at(cursor.slot());
            uint16_t &dc = scratch.dc[index].of[component];
            dc += token.value(cursor.bits().peek());
            starts[block] = {origin + cursor.bits().position() + token.bits(), dc,
                             static_cast<uint8_t>(index), static_cast<uint8_t>(component)};
        }
        block += cursor.advance(token);
    }
    if (index == group.piece_count - 1)
        group.summary.end_block = block + !cursor.at_dc();

    // A segment's last block ends in its last byte.
    const int segment_end = group.segments()[segment + 1].first_byte;
    const int bits_left = segment_end * 8 - origin - cursor.bits().position();
    const bool in_step = block == end_block ? bits_left >= 0 && bits_left < 8
                                            : segment_end > loaded.first_bytes[index + 1];
    return in_step && !invalid;
}

struct MarkPass : GroupPass {};

BW_KERNEL void mark_group(const MarkPass *pass, Team team, MarkScratch *memory, int item,
                          int /*row*/, int /*variant*/) {
    const Scans &scans = pass->scans;
    MarkScratch &scratch = *memory;
    const GroupView group(scans, item);
    if (group.is_empty())
        return;
    load_pieces(team, group, 0, scratch.loaded);
    const int *ranks = scratch.loaded.ranks;

    for_each(team, group.piece_count, [&](int index) {
        if (ranks[index] > 0 && group.parsed[index].entry != group.parsed[index - 1].exit)
            group.status.unsynchronised = true;
        if (index == 0)
            scratch.carried_blocks = 0;
        scratch.blocks[index] = group.parsed[index].blocks;
        scratch.dc[index] = {};
    });
    scratch.blocks.add_up(team, ranks, group.piece_count);
    for_earlier_groups(team, scans, item, [&](const Group &earlier) {
        scratch_add(&scratch.carried_blocks, earlier.blocks);
    });

    for_each(team, group.piece_count, [&](int index) {
        const uint32_t carried = ranks[index] >= index ? scratch.carried_blocks : 0;
        if (!mark_piece(group, index, carried + scratch.blocks.before(index, ranks), scratch))
            group.status.damaged = true;
    });

    scratch.dc.add_up(team, ranks, group.piece_count);
    for_each(team, group.piece_count, [&](int index) {
        group.predictors[index] = scratch.dc.before(index, ranks);
        if (index == group.piece_count - 1)
            group.summary.dc = scratch.dc[index];
    });
}

BW_BLOCK_PASS(MarkPass, mark_group, MarkScratch, blocks_of(4))

} // namespace bw::jpeg::device
