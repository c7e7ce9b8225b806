// Makes one view's pixels from stored coefficients. An item is a tile.
#pragma once

#include "jpeg_gpu/device/blocks.hpp"
#include "jpeg_gpu/device/tile.hpp"

namespace bw::jpeg::device {

struct ReconstructPass {
    Grid grid;
    View view; // Here, so that it needs no upload.
    const int16_t *coefficients;
};

BW_KERNEL void reconstruct_stored(const ReconstructPass *pass, Team team, TileScratch *scratch,
                                  int item, int /*row*/, int /*variant*/) {
    const auto fetch = [&](int /*component*/, int index, int /*thread*/, auto &block) {
        load_block(pass->coefficients + int64_t{index} * kBlockSize, block);
    };
    reconstruct_tile(team, pass->view, item, fetch, *scratch);
}

BW_BLOCK_PASS(ReconstructPass, reconstruct_stored, TileScratch, blocks_of(3))

} // namespace bw::jpeg::device
