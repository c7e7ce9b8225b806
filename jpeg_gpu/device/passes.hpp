// The decoder's passes. Each has items, each item is run by a crew, and both CUDA and the host run
// these same bodies.
#pragma once

#include "jpeg_gpu/device/blocks.hpp"
#include "jpeg_gpu/device/mark.hpp"
#include "jpeg_gpu/device/synchronise.hpp"
#include "jpeg_gpu/device/tile.hpp"

#include <variant>

namespace bw {
class Batch;
class Queue;
} // namespace bw

namespace bw::jpeg::device {

template <class ScratchType>
struct GroupPass {
    using Scratch = ScratchType;
    static constexpr int kCrewsAtOnce = 4; // On a multiprocessor, which bounds their registers.

    Scans scans;

    [[nodiscard]] int items() const { return scans.group_count; }
    [[nodiscard]] std::size_t scratch_bytes() const {
        if constexpr (requires { &Scratch::loaded; })
            return sizeof(Scratch) - (kMaxTables - scans.max_table_count) * sizeof(CodeTable);
        else
            return sizeof(Scratch);
    }
};

struct GuessPass : GroupPass<SynchroniseScratch> {
    BW_KERNEL void run(Crew crew, int item, Scratch &scratch) const {
        guess_group(crew, scans, item, scratch);
    }
};

struct JoinPass : GroupPass<SynchroniseScratch> {
    BW_KERNEL void run(Crew crew, int item, Scratch &scratch) const {
        join_group(crew, scans, item, scratch);
    }
};

struct MarkPass : GroupPass<MarkScratch> {
    BW_KERNEL void run(Crew crew, int item, Scratch &scratch) const {
        mark_group(crew, scans, item, scratch);
    }
};

struct PredictPass : GroupPass<PredictScratch> {
    BW_KERNEL void run(Crew crew, int item, Scratch &scratch) const {
        predict_group(crew, scans, item, scratch);
    }
};

template <class ScratchType>
struct TilePass {
    using Scratch = ScratchType;
    static constexpr int kCrewsAtOnce = 3;

    int tile_count;

    [[nodiscard]] int items() const { return tile_count; }
    [[nodiscard]] static std::size_t scratch_bytes() { return sizeof(Scratch); }
};

// One view of stored coefficients, which needs no upload.
struct ReconstructPass : TilePass<TileScratch> {
    View view;
    const int16_t *coefficients;

    BW_KERNEL void run(Crew crew, int item, Scratch &scratch) const {
        const auto fetch = [&](int /*component*/, int index, int /*thread*/, auto &block) {
            load_block(coefficients + int64_t{index} * kBlockSize, block);
        };
        reconstruct_tile(crew, view, item, fetch, scratch);
    }
};

struct DecodeScratch {
    TileScratch tile;
    UnpackedBlocks blocks;
};

struct TileRef {
    int view, index;
};

// Any number of views, straight from their Huffman codes.
struct DecodePass : TilePass<DecodeScratch> {
    const TileRef *tiles;
    const CodedView *views;

    BW_KERNEL void run(Crew crew, int item, Scratch &scratch) const {
        const TileRef tile = tiles[item];
        const CodedView &coded = views[tile.view];
        if (!coded.status->is_clean())
            return;
        const auto fetch = [&](int component, int index, int thread, auto &block) {
            decode_block(coded.components[component], index, scratch.blocks, thread, block);
        };
        reconstruct_tile(crew, coded.view, tile.index, fetch, scratch.tile);
    }
};

using Pass = std::variant<GuessPass, JoinPass, MarkPass, PredictPass, DecodePass, ReconstructPass>;

// Queues `pass` on the batch's device.
void run(Batch &batch, const Pass &pass);
void run_on_cuda(Queue &queue, const Pass &pass);

} // namespace bw::jpeg::device
