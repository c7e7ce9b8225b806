// Gives a thread a block's coefficients: loads them from memory, or decodes their Huffman codes.
#pragma once

#include "jpeg_gpu/device/cursor.hpp"
#include "jpeg_gpu/device/view.hpp"

namespace bw::jpeg::device {

using Coefficients8 = Words<4>;

BW_KERNEL int coefficient_of(const Coefficients8 &eight, int index) {
    return static_cast<int16_t>(eight.at[index / 2] >> 16 * (index % 2));
}

BW_KERNEL void load_block(const int16_t *coefficients, int (&block)[kBlockSize]) {
    BW_UNROLL
    for (int first = 0; first < kBlockSize; first += 8) {
        const auto eight = load_as<Coefficients8>(coefficients + first);
        BW_UNROLL
        for (int i = 0; i < 8; ++i)
            block[first + i] = coefficient_of(eight, i);
    }
}

struct CodedComponent {
    const uint32_t *words; // The unstuffed data of the component's scan.
    const BlockStart *starts;
    const CodeTable *ac_table;
};

// A view that is decoded from Huffman codes. Each component's blocks are in its scan's order.
struct CodedView {
    View view;
    CodedComponent components[kMaxComponents]; // Indexed as in the frame.
    const FileStatus *status;                  // Block starts are valid only if this is clean.
};

// Registers cannot be indexed, so each thread first scatters its block here, in zigzag order.
struct UnpackedBlocks {
    Coefficients8 eights[kBlockSize / 8][kLanes];
};

BW_KERNEL void decode_block(const CodedComponent &component, int index, UnpackedBlocks &unpacked,
                            int thread, int (&block)[kBlockSize]) {
    const CodeTable &table = *component.ac_table;
    const BlockStart start = component.starts[index];
    BitReader bits(component.words, start.ac_position);
    BW_UNROLL
    for (auto &eights : unpacked.eights)
        eights[thread] = {};

    for (int zigzag = 0; zigzag < kBlockSize - 1;) {
        const Token token = table.look_up(bits.peek(), false);
        // Like libjpeg-turbo, end a run that overruns the block at the last coefficient.
        zigzag = min_int(zigzag + token.advance(), kBlockSize - 1);
        // A token without a value writes 0 over 0, which saves a branch.
        auto *eight = reinterpret_cast<std::byte *>(&unpacked.eights[zigzag >> 3][thread]);
        store_as(eight + sizeof(int16_t) * (zigzag & 7),
                 static_cast<int16_t>(token.value(bits.peek())));
        bits.skip(token.bits());
    }

    constexpr auto kNaturalOrder = kZigzag; // Once unrolled, the lookup is free.
    BW_UNROLL
    for (int first = 0; first < kBlockSize; first += 8) {
        const Coefficients8 eight = unpacked.eights[first / 8][thread];
        BW_UNROLL
        for (int i = 0; i < 8; ++i)
            block[kNaturalOrder[first + i]] = coefficient_of(eight, i);
    }
    block[0] = static_cast<int16_t>(start.dc);
}

} // namespace bw::jpeg::device
