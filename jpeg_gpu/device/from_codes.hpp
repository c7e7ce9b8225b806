// Makes the pixels of any number of views straight from their Huffman codes. An item is a tile.
#pragma once

#include "jpeg_gpu/device/blocks.hpp"
#include "jpeg_gpu/device/tile.hpp"

namespace bw::jpeg::device {

struct DecodeScratch {
    TileScratch tile;
    UnpackedBlocks blocks;
};

struct TileRef {
    int view, index;
};

struct DecodePass {
    Grid grid;
    const TileRef *tiles;
    const CodedView *views;
};

BW_KERNEL void decode_tile(const DecodePass *pass, Team team, DecodeScratch *scratch, int item,
                           int /*row*/, int /*variant*/) {
    const TileRef tile = pass->tiles[item];
    const CodedView &coded = pass->views[tile.view];
    if (!coded.status->is_clean())
        return;
    const auto fetch = [&](int component, int index, int thread, auto &block) {
        decode_block(coded.components[component], index, scratch->blocks, thread, block);
    };
    reconstruct_tile(team, coded.view, tile.index, fetch, scratch->tile);
}

BW_BLOCK_PASS(DecodePass, decode_tile, DecodeScratch, blocks_of(3))

} // namespace bw::jpeg::device
