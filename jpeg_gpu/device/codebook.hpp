// A scan's Huffman tables, laid out so that all threads of a warp find a code with one load.
#pragma once

#include "jpeg_gpu/file.hpp"

namespace bw::jpeg::device {

// A decoded Huffman code: its length, the length of the value that follows, and the run of zeros.
class Token {
public:
    // The form in a CodeTable, where 0 means no token.
    using Packed = uint16_t;

    BW_FUNCTION explicit Token(uint32_t packed) : fields_(packed) {}
    BW_FUNCTION Token(int code_bits, int value_bits, int advance)
        : fields_(code_bits + value_bits + (value_bits << 5) + (advance << 9)) {}

    [[nodiscard]] BW_FUNCTION static Token of(int symbol, int code_bits, bool dc) {
        const int zeros = symbol >> 4;
        const int value_bits = symbol & 15;
        const bool ends_block = !dc && value_bits == 0 && zeros != 15;
        return {code_bits, value_bits, ends_block ? kBlockSize : zeros + 1};
    }
    // For bits that are no code. A decoder that began at a wrong guess can safely go on past it.
    [[nodiscard]] BW_FUNCTION static Token invalid() { return {1, 0, kInvalidAdvance}; }

    [[nodiscard]] BW_FUNCTION int bits() const { return fields_ & 31; } // Code and value together.
    [[nodiscard]] BW_FUNCTION int value_bits() const { return fields_ >> 5 & 15; }
    // How far the zigzag index moves: to just past the coefficient.
    [[nodiscard]] BW_FUNCTION int advance() const { return fields_ >> 9; }
    [[nodiscard]] BW_FUNCTION bool is_invalid() const { return advance() == kInvalidAdvance; }
    [[nodiscard]] Packed packed() const { return static_cast<Packed>(fields_); }

    // `window` is the stream from the token's first bit on.
    [[nodiscard]] BW_FUNCTION int value(uint32_t window) const {
        const int mask = (1 << value_bits()) - 1;
        const int magnitude = static_cast<int>(window >> (32 - bits())) & mask;
        return 2 * magnitude > mask ? magnitude : magnitude - mask;
    }

private:
    static constexpr int kInvalidAdvance = 127;

    uint32_t fields_;
};

// Canonical codes grow longer as they grow greater. So `tokens` is indexed by the next 10 bits of
// the stream below kFineFrom, and by all 16 above, where the standard tables have their long codes.
struct alignas(16) CodeTable {
    static constexpr int kMaxBits = kMaxCodeBits;
    static constexpr int kCoarseBits = 10;
    static constexpr int kFineFrom = 0xFE00;
    static constexpr int kCoarseCount = kFineFrom >> (kMaxBits - kCoarseBits);
    static constexpr int kLongLengths = kMaxBits - kCoarseBits;

    Token::Packed tokens[kCoarseCount + (1 << kMaxBits) - kFineFrom];
    // For long codes below kFineFrom, which have no token. The codes of each length are less than
    // its limit, and a code plus its offset is an index of `symbols`.
    int limits[kLongLengths], offsets[kLongLengths];
    uint8_t symbols[256];

    [[nodiscard]] BW_FUNCTION static int index_of(int head) {
        return max_int(head >> (kMaxBits - kCoarseBits), head - kFineFrom + kCoarseCount);
    }

    [[nodiscard]] BW_FUNCTION Token look_up(uint32_t window, bool dc) const {
        const int head = static_cast<int>(window >> (32 - kMaxBits));
        if (const uint32_t packed = tokens[index_of(head)]; packed != 0) [[likely]]
            return Token(packed);
        for (int longer = 0; longer < kLongLengths; ++longer)
            if (const int length = kCoarseBits + 1 + longer; head < limits[longer])
                return Token::of(symbols[offsets[longer] + (head >> (kMaxBits - length))], length,
                                 dc);
        return Token::invalid();
    }
};

// A number below 8 for each block of an MCU. A block's place in its MCU is called its slot.
struct BySlot {
    uint32_t fields;

    [[nodiscard]] BW_FUNCTION int at(int slot) const {
        return static_cast<int>(fields >> 3 * slot & 7);
    }
    void set(int slot, int value) { fields |= static_cast<uint32_t>(value) << 3 * slot; }
};

// The Huffman tables and the component of each block of an MCU.
struct Coding {
    BySlot dc_tables, ac_tables, components;
    int slots;
    // The tables repeat after this many slots. A guessed slot need be right only modulo the period,
    // so that streams whose components share tables synchronise too.
    int period;
    // A flat area repeats one period of empty blocks, in which a wrong guess would stay wrong.
    // These are the area's first 32 bits, and the bits in a period (0 if none can be recognised).
    uint32_t flat_pattern;
    int flat_bits;
};

// A scan's codebook is its distinct tables. A team has room for two more than baseline allows.
constexpr int kMaxTables = 6;

int count_tables(const Scan &scan);
void write_codebook(const Scan &scan, CodeTable *tables);
Coding coding_of(const Frame &frame, const Scan &scan);

} // namespace bw::jpeg::device
