// Undoes DC prediction: adds to each block's DC the sum of the differences in earlier pieces.
#pragma once

#include "jpeg_gpu/device/group.hpp"

namespace bw::jpeg::device {

struct PredictScratch {
    uint32_t carried[kMaxComponents];
    DcSums predictors[kGroupPieces];
};

struct PredictPass : GroupPass {};

BW_KERNEL void predict_group(const PredictPass *pass, Team team, PredictScratch *memory, int item,
                             int /*row*/, int /*variant*/) {
    const Scans &scans = pass->scans;
    PredictScratch &scratch = *memory;
    const GroupView group(scans, item);
    if (group.is_empty() || !group.status.is_clean())
        return;
    for_each(team, kMaxComponents, [&](int component) { scratch.carried[component] = 0; });
    for_earlier_groups(team, scans, item, [&](const Group &earlier) {
        BW_UNROLL
        for (int component = 0; component < kMaxComponents; ++component)
            scratch_add(&scratch.carried[component], earlier.dc.of[component]);
    });

    const Group summary = group.summary;
    for_each(team, group.piece_count, [&](int index) {
        DcSums predictors = group.predictors[index];
        BW_UNROLL
        for (int component = 0; component < kMaxComponents; ++component)
            if (index < summary.continued_pieces)
                predictors.of[component] += scratch.carried[component];
        scratch.predictors[index] = predictors;
    });
    BlockStart *const starts = group.starts() + summary.first_block;
    transform<BlockStart>(team, starts, starts, summary.end_block - summary.first_block,
                          [&](BlockStart start) {
                              start.dc += scratch.predictors[start.piece].of[start.component];
                              return start;
                          });
}

BW_BLOCK_PASS(PredictPass, predict_group, PredictScratch, blocks_of(4))

} // namespace bw::jpeg::device
