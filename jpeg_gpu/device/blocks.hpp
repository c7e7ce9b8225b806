// The two ways in which a thread comes by a block's coefficients: from memory, or from its codes.
#pragma once

#include "jpeg_gpu/device/cursor.hpp"
#include "jpeg_gpu/device/view.hpp"

namespace bw::jpeg::device {

// Eight coefficients.
using Octet = Words<4>;

BW_KERNEL int coefficient_of(const Octet &octet, int index) {
    return static_cast<int16_t>(octet.at[index / 2] >> 16 * (index % 2));
}

BW_KERNEL void load_block(const int16_t *coefficients, int (&block)[kBlockSize]) {
    BW_UNROLL
    for (int first = 0; first < kBlockSize; first += 8) {
        const auto octet = load_as<Octet>(coefficients + first);
        BW_UNROLL
        for (int i = 0; i < 8; ++i)
            block[first + i] = coefficient_of(octet, i);
    }
}

struct CodedComponent {
    const uint32_t *words; // Of its scan, as are the marks.
    const BlockMark *marks;
    const CodeTable *ac_table;
};

// Its blocks are in the order of their scans.
struct CodedView {
    View view;
    CodedComponent components[kMaxComponents]; // The frame's.
    const Verdict *verdict;                    // Unless it is clean, the marks may be anything.
};

// Registers have no addresses, so each thread scatters its block here first, in zigzag order.
struct UnpackedBlocks {
    Octet octets[kBlockSize / 8][kCrewSize];
};

BW_KERNEL void decode_block(const CodedComponent &component, int index, UnpackedBlocks &unpacked,
                            int thread, int (&block)[kBlockSize]) {
    const CodeTable &table = *component.ac_table;
    const BlockMark mark = component.marks[index];
    BitReader bits(component.words, mark.ac_position);
    BW_UNROLL
    for (auto &octets : unpacked.octets)
        octets[thread] = {};

    for (int zigzag = 0; zigzag < kBlockSize - 1;) {
        const Token token = table.look_up(bits.window(), false);
        // libjpeg-turbo silently takes a run that passes the block's end to its last place.
        zigzag = min_int(zigzag + token.advance(), kBlockSize - 1);
        // A token without a value writes 0 where there is 0.
        auto *octet = reinterpret_cast<std::byte *>(&unpacked.octets[zigzag >> 3][thread]);
        store_as(octet + sizeof(int16_t) * (zigzag & 7),
                 static_cast<int16_t>(token.value(bits.window())));
        bits.skip(token.bits());
    }

    constexpr auto kNaturalOrder = kZigzag; // Unrolled, this only names registers.
    BW_UNROLL
    for (int first = 0; first < kBlockSize; first += 8) {
        const Octet octet = unpacked.octets[first / 8][thread];
        BW_UNROLL
        for (int i = 0; i < 8; ++i)
            block[kNaturalOrder[first + i]] = coefficient_of(octet, i);
    }
    block[0] = static_cast<int16_t>(mark.dc);
}

} // namespace bw::jpeg::device
