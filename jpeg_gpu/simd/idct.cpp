// The inverse DCT. Each 128 bits of a vector hold a line of one block, so a vector transforms
// several blocks that lie side by side.
#include "jpeg_gpu/simd/kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jpeg_gpu/simd/idct.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bw::jpeg::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

HWY_NOINLINE void transform_block(const int16_t *coefficients, const uint16_t *quantisers,
                                  uint8_t *samples, std::ptrdiff_t stride) {
    int block[kBlockSize];
    std::copy_n(coefficients, kBlockSize, block);
    inverse_dct(block, quantisers);
    for (int y = 0; y < kBlockSide; ++y)
        std::copy_n(block + y * kBlockSide, kBlockSide, samples + y * stride);
}

#if HWY_TARGET != HWY_SCALAR

using D16 = hn::ScalableTag<int16_t>;
using D32 = hn::ScalableTag<int32_t>;
using Line = hn::Vec<D16>;
using Wide = hn::Vec<D32>;

constexpr int kBlocksAtOnce = hn::MaxLanes(D16()) / kBlockSide;

// weigh_pair() for lanes that hold pairs (a, b).
HWY_INLINE Wide weigh_pairs(Line pairs, int weight_a, int weight_b) {
    const Line weights = hn::BitCast(D16(), hn::Set(D32(), weight_b * 65536 + (weight_a & 0xFFFF)));
    Wide other = hn::Zero(D32());
    const Wide sum = hn::ReorderWidenMulAccumulate(D32(), pairs, weights, hn::Zero(D32()), other);
    return hn::RearrangeToOddPlusEven(sum, other);
}

// inverse_dct_line() for the lower or upper four lanes of each block.
template <int Shift, bool Upper>
HWY_INLINE void transform_half(const Line *in, Wide *out) {
    const auto pair = [](Line a, Line b) HWY_ATTR {
        return Upper ? hn::InterleaveUpper(D16(), a, b) : hn::InterleaveLower(D16(), a, b);
    };
    const Wide half = hn::Set(D32(), 1 << (Shift - 1));
    const Line in04 = pair(in[0] + in[4], in[0] - in[4]);
    const Wide sum = weigh_pairs(in04, 1 << kIdctBits, 0) + half;
    const Wide difference = weigh_pairs(in04, 0, 1 << kIdctBits) + half;
    const Line in26 = pair(in[2], in[6]);
    const Wide outer = weigh_pairs(in26, kFix0541 + kFix0765, kFix0541);
    const Wide inner = weigh_pairs(in26, kFix0541, kFix0541 - kFix1847);
    const Wide even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};

    const Line in3715 = pair(in[3] + in[7], in[1] + in[5]);
    const Wide turned37 = weigh_pairs(in3715, kFix1175 - kFix1961, kFix1175);
    const Wide turned15 = weigh_pairs(in3715, kFix1175, kFix1175 - kFix0390);
    const Line in17 = pair(in[1], in[7]);
    const Line in35 = pair(in[3], in[5]);
    const Wide odd[4] = {
        turned15 + weigh_pairs(in17, kFix1501 - kFix0899, -kFix0899),
        turned37 + weigh_pairs(in35, kFix3072 - kFix2562, -kFix2562),
        turned15 + weigh_pairs(in35, -kFix2562, kFix2053 - kFix2562),
        turned37 + weigh_pairs(in17, -kFix0899, kFix0298 - kFix0899),
    };
    for (int i = 0; i < 4; ++i) {
        out[i] = hn::ShiftRight<Shift>(even[i] + odd[i]);
        out[7 - i] = hn::ShiftRight<Shift>(even[i] - odd[i]);
    }
}

// Three perfect shuffles.
HWY_INLINE void transpose(Line *lines) {
    BW_UNROLL
    for (int round = 0; round < 3; ++round) {
        Line shuffled[kBlockSide];
        for (int i = 0; i < 4; ++i) {
            shuffled[2 * i] = hn::InterleaveLower(D16(), lines[i], lines[i + 4]);
            shuffled[2 * i + 1] = hn::InterleaveUpper(D16(), lines[i], lines[i + 4]);
        }
        for (int i = 0; i < kBlockSide; ++i)
            lines[i] = shuffled[i];
    }
}

// Transforms down the columns, saturates, and transposes.
template <int Shift>
HWY_INLINE void transform_lines(Line *lines) {
    Wide lower[kBlockSide];
    Wide upper[kBlockSide];
    transform_half<Shift, false>(lines, lower);
    transform_half<Shift, true>(lines, upper);
    for (int i = 0; i < kBlockSide; ++i)
        lines[i] = hn::ReorderDemote2To(D16(), lower[i], upper[i]);
    transpose(lines);
}

template <class D>
HWY_INLINE hn::Vec<D> load_line(D d, const int16_t *const *blocks, int y) {
    constexpr int kBlocks = hn::MaxLanes(D()) / kBlockSide;
    if constexpr (kBlocks == 1)
        return hn::LoadU(d, blocks[0] + y * kBlockSide);
    else
        return hn::Combine(d, load_line(hn::Half<D>(), blocks + kBlocks / 2, y),
                           load_line(hn::Half<D>(), blocks, y));
}

// Returns false, having done nothing, if inverse_dct()'s short cut could wrap for a top row.
HWY_INLINE bool transform_blocks(const int16_t *const *blocks, const Line *quantisers,
                                 uint8_t *samples, std::ptrdiff_t stride) {
    Line lines[kBlockSide];
    BW_UNROLL
    for (int y = 0; y < kBlockSide; ++y)
        lines[y] = load_line(D16(), blocks, y) * quantisers[y];
    if (!hn::AllTrue(D16(), hn::ShiftRight<2>(hn::ShiftLeft<2>(lines[0])) == lines[0]))
        return false;
    transform_lines<kColumnShift>(lines);
    transform_lines<kRowShift>(lines);
    const hn::Rebind<uint8_t, D16> d8;
    BW_UNROLL
    for (int y = 0; y < kBlockSide; ++y)
        hn::StoreU(hn::DemoteTo(d8, lines[y] + hn::Set(D16(), 128)), d8, samples + y * stride);
    return true;
}

#else

constexpr int kBlocksAtOnce = 1;

#endif

void transform_component(const Frame &frame, int component, const int16_t *coefficients,
                         uint8_t *samples, std::ptrdiff_t stride) {
    const FrameComponent &own = frame.components[component];
#if HWY_TARGET != HWY_SCALAR
    HWY_ALIGN int16_t table[kBlockSize];
    std::copy_n(own.quantisers, kBlockSize, table);
    Line quantisers[kBlockSide];
    for (int y = 0; y < kBlockSide; ++y)
        quantisers[y] = hn::LoadDup128(D16(), table + y * kBlockSide);
#endif
    const int columns = divide_up(own.width, kBlockSide);
    const int blocks_x = own.blocks_x;
    const int to_next_mcu = (frame.blocks_per_mcu - blocks_x + 1) * kBlockSize;
    for (int y = 0; y < own.blocks_y; ++y) {
        const int16_t *next = coefficients + (own.first_block + y * blocks_x) * kBlockSize;
        int column_in_mcu = 0;
        for (int x = 0; x < columns; x += kBlocksAtOnce) {
            const int16_t *blocks[kBlocksAtOnce]; // Past the row's end, the last block repeats.
            for (int i = 0; i < kBlocksAtOnce; ++i) {
                blocks[i] = next;
                column_in_mcu = column_in_mcu + 1 < blocks_x ? column_in_mcu + 1 : 0;
                if (x + i + 1 < columns)
                    next += column_in_mcu ? kBlockSize : to_next_mcu;
            }
            uint8_t *out = samples + (y * stride + x) * kBlockSide;
#if HWY_TARGET != HWY_SCALAR
            if (transform_blocks(blocks, quantisers, out, stride))
                continue;
#endif
            for (int i = 0; i < kBlocksAtOnce; ++i)
                transform_block(blocks[i], own.quantisers, out + i * kBlockSide, stride);
        }
    }
}

} // namespace
} // namespace bw::jpeg::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::jpeg::simd {

HWY_EXPORT(transform_component);

void transform_mcu_row(const Frame &frame, int component, const int16_t *coefficients,
                       uint8_t *samples, std::ptrdiff_t stride) {
    HWY_DYNAMIC_DISPATCH(transform_component)(frame, component, coefficients, samples, stride);
}

} // namespace bw::jpeg::simd
#endif
