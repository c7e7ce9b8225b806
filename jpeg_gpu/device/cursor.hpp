// One thread's walk over the tokens of a piece.
#pragma once

#include "jpeg_gpu/device/pieces.hpp"

namespace bw::jpeg::device {

// Reads up to two words ahead of its position.
class BitReader {
public:
    BW_KERNEL BitReader(const uint32_t *words, int position)
        : words_(words),
          position_(position),
          word_(swap_bytes(load(0))),
          next_word_(swap_bytes(load(1))),
          third_word_(load(2)) {}

    [[nodiscard]] BW_KERNEL int position() const { return position_; }
    // The next 32 bits, which hold any token.
    [[nodiscard]] BW_KERNEL uint32_t peek() const {
        return funnel_left(word_, next_word_, position_);
    }

    // `bits` is less than 32.
    BW_KERNEL void skip(int bits) {
        const int before = position_;
        position_ += bits;
        if ((before ^ position_) & 32) {
            word_ = next_word_;
            next_word_ = swap_bytes(third_word_);
            third_word_ = load(2);
        }
    }

private:
    // Swaps the bytes, so that the stream's first bit is the highest.
    [[nodiscard]] BW_KERNEL static uint32_t swap_bytes(uint32_t word) {
        return pick_bytes(word, 0, selector(3, 2, 1, 0));
    }
    [[nodiscard]] BW_KERNEL uint32_t load(int ahead) const {
        return load_as<uint32_t>(words_ + (position_ >> 5) + ahead);
    }

    const uint32_t *words_;
    int position_;
    uint32_t word_, next_word_;
    uint32_t third_word_; // Swapped only when needed, so that no token waits for its load.
};

// Bits `begin` to `end` of `words`.
struct Piece {
    const uint32_t *words;
    int begin, end;
};

class Cursor {
public:
    // The slot wraps at `slots`, a multiple of the coding's period.
    BW_KERNEL Cursor(const CodeTable *codebook, const Coding &coding, int slots, const Piece &piece,
                     State state)
        : bits_(piece.words, piece.begin + state.overshoot()),
          codebook_(codebook),
          dc_tables_(coding.dc_tables),
          ac_tables_(coding.ac_tables),
          slots_(slots),
          end_(piece.end),
          slot_(state.slot()),
          zigzag_(state.zigzag()) {}

    [[nodiscard]] BW_KERNEL const BitReader &bits() const { return bits_; }
    [[nodiscard]] BW_KERNEL bool in_piece() const { return bits_.position() < end_; }
    [[nodiscard]] BW_KERNEL int slot() const { return slot_; }
    [[nodiscard]] BW_KERNEL bool at_dc() const { return zigzag_ == 0; }
    // The next piece's entry state, once the cursor has left this piece.
    [[nodiscard]] BW_KERNEL State state() const {
        return State::of(bits_.position() - end_, slot_, zigzag_);
    }

    [[nodiscard]] BW_KERNEL Token token() const {
        const BySlot tables = at_dc() ? dc_tables_ : ac_tables_;
        return codebook_[tables.at(slot_)].look_up(bits_.peek(), at_dc());
    }

    // Returns whether the token ends a block.
    BW_KERNEL bool advance(Token token) {
        bits_.skip(token.bits());
        zigzag_ += token.advance();
        const bool ends_block = zigzag_ >= kBlockSize;
        const int next_slot = slot_ + 1 == slots_ ? 0 : slot_ + 1;
        zigzag_ = ends_block ? 0 : zigzag_;
        slot_ = ends_block ? next_slot : slot_;
        return ends_block;
    }

private:
    BitReader bits_;
    const CodeTable *codebook_;
    BySlot dc_tables_, ac_tables_;
    int slots_, end_, slot_, zigzag_;
};

// Follows a piece's tokens without reading their values.
BW_KERNEL ParsedPiece parse_piece(const CodeTable *codebook, const Coding &coding,
                                  const Piece &piece, State entry) {
    Cursor cursor(codebook, coding, coding.period, piece, entry);
    int blocks = 0;
    while (cursor.in_piece())
        blocks += cursor.advance(cursor.token());
    return {entry, cursor.state(), static_cast<uint16_t>(blocks)};
}

// Guesses that an MCU begins at the piece's first bit, or wherever a flat area's pattern does.
BW_KERNEL State guess_entry(const Coding &coding, const Piece &piece) {
    BitReader bits(piece.words, piece.begin);
    for (int skipped = 0; skipped < coding.flat_bits; ++skipped, bits.skip(1))
        if (bits.peek() == coding.flat_pattern)
            return State::of(skipped, 0, 0);
    return {};
}

} // namespace bw::jpeg::device
