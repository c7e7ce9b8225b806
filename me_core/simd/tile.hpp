// tile_distortion() in vector instructions; reference/tile.hpp specifies it.
//
// A row of the tile is eight 16-bit lanes. A 256-bit vector holds a row and the row four below it,
// so its two halves work on the upper and the lower cells at once.
#pragma once

#include "me_core/cost.h"
#include "me_core/interpolation.h"
#include "me_core/plane.h"

#include <hwy/highway.h>

namespace bw::me {
namespace HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Shorts = hn::CappedTag<int16_t, 2 * kTileSize>;
using Bytes = hn::Repartition<uint8_t, Shorts>;
using Ints = hn::Repartition<int32_t, Shorts>;
using TileRow = hn::Vec<Shorts>;
using RowBytes = hn::Vec<Bytes>;
using RowSums = hn::Vec<Ints>;
constexpr int kRowsPerVector = hn::MaxLanes(Shorts()) / kTileSize;

// The vector whose rows are load(y) and, if there is room, load(y + 4).
template <class Tag, class Load>
HWY_INLINE hn::Vec<Tag> stack_rows(Tag tag, const Load &load, int y) {
    if constexpr (kRowsPerVector == 2)
        return hn::Combine(tag, load(y + kCellSize), load(y));
    else
        return load(y);
}

template <class Sample>
HWY_INLINE TileRow load_tile_row(const Sample *top_left, ptrdiff_t stride, int y) {
    if constexpr (sizeof(Sample) == 1) {
        const auto load = [&](int row) HWY_ATTR {
            return hn::LoadU(hn::Full64<uint8_t>(), top_left + row * stride);
        };
        return hn::PromoteTo(Shorts(), stack_rows(hn::Rebind<uint8_t, Shorts>(), load, y));
    } else {
        const auto load = [&](int row) HWY_ATTR {
            return hn::LoadU(hn::Full128<uint16_t>(), top_left + row * stride);
        };
        return hn::BitCast(Shorts(), stack_rows(hn::RebindToUnsigned<Shorts>(), load, y));
    }
}

// a[0]·b[0] + a[1]·b[1] for each pair of lanes.
HWY_INLINE RowSums dot_pairs(TileRow a, TileRow b) {
    RowSums rest = hn::Zero(Ints());
    const RowSums sums = hn::ReorderWidenMulAccumulate(Ints(), a, b, hn::Zero(Ints()), rest);
    return hn::RearrangeToOddPlusEven(sums, rest);
}

// The same for unsigned bytes, and the taps `tap` and `tap + 1` of a filter.
HWY_INLINE TileRow dot_byte_pairs(RowBytes samples, uint64_t filter, int tap) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    const TileRow taps = hn::Set(Shorts(), static_cast<int16_t>(filter >> 8 * tap));
#if HWY_TARGET <= HWY_AVX2
    return TileRow{_mm256_maddubs_epi16(samples.raw, taps.raw)};
#else
    return TileRow{_mm_maddubs_epi16(samples.raw, taps.raw)};
#endif
#else
    const hn::RebindToUnsigned<Shorts> words;
    const auto pairs = hn::BitCast(words, samples);
    const TileRow even = hn::BitCast(Shorts(), hn::And(pairs, hn::Set(words, 255)));
    const TileRow odd = hn::BitCast(Shorts(), hn::ShiftRight<8>(pairs));
    return hn::Add(
        hn::Mul(even, hn::Set(Shorts(), static_cast<int16_t>(filter_tap(filter, tap)))),
        hn::Mul(odd, hn::Set(Shorts(), static_cast<int16_t>(filter_tap(filter, tap + 1)))));
#endif
}

// Filters across eight rows, lane by lane, and gives (sum + rounding) >> shift.
HWY_INLINE TileRow filter_rows(const TileRow *rows, uint64_t filter, int rounding, int shift) {
    RowSums low = hn::Set(Ints(), rounding);
    RowSums high = low;
    BW_UNROLL
    for (int tap = 0; tap < kLumaTaps; tap += 2) {
        const int both = filter_tap(filter, tap + 1) * 65536 | (filter_tap(filter, tap) & 65535);
        const TileRow taps = hn::BitCast(Shorts(), hn::Set(Ints(), both));
        low =
            hn::Add(low, dot_pairs(hn::InterleaveLower(Shorts(), rows[tap], rows[tap + 1]), taps));
        high =
            hn::Add(high, dot_pairs(hn::InterleaveUpper(Shorts(), rows[tap], rows[tap + 1]), taps));
    }
    low = hn::ShiftRightSame(low, shift);
    high = hn::ShiftRightSame(high, shift);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    return TileRow{_mm256_packs_epi32(low.raw, high.raw)}; // Within halves, like the interleaves.
#else
    const hn::Half<Shorts> half;
    return hn::Combine(Shorts(), hn::DemoteTo(half, high), hn::DemoteTo(half, low));
#endif
}

// Row y after the rows' filter. `left` is where the filter's first tap lies in row 0.
template <class Sample>
HWY_INLINE TileRow filter_along_row(const Sample *left, ptrdiff_t stride, int y, int fraction,
                                    int depth) {
    const uint64_t filter = luma_filter(fraction);
    if constexpr (sizeof(Sample) == 1) {
        const auto load = [&](int row) HWY_ATTR {
            return hn::LoadU(hn::Full128<uint8_t>(), left + row * stride);
        };
        const RowBytes samples = stack_rows(Bytes(), load, y);
        alignas(16) static constexpr uint8_t kNeighbours[16] = {0, 1, 1, 2, 2, 3, 3, 4,
                                                                4, 5, 5, 6, 6, 7, 7, 8};
        TileRow sum = hn::Zero(Shorts());
        BW_UNROLL
        for (int tap = 0; tap < kLumaTaps; tap += 2) {
            const RowBytes places = hn::Add(hn::LoadDup128(Bytes(), kNeighbours),
                                            hn::Set(Bytes(), static_cast<uint8_t>(tap)));
            sum = hn::Add(sum, dot_byte_pairs(hn::TableLookupBytes(samples, places), filter, tap));
        }
        return sum;
    } else {
        TileRow shifted[kLumaTaps];
        BW_UNROLL
        for (int tap = 0; tap < kLumaTaps; ++tap)
            shifted[tap] = load_tile_row(left + tap, stride, y);
        return filter_rows(shifted, filter, 0, depth - 8);
    }
}

// Four rows of the prediction. `corner` is the top left of what the filters read for them.
template <class Sample>
HWY_INLINE void predict_rows(const Sample *corner, ptrdiff_t stride, Vector vector, int depth,
                             TileRow *predicted) {
    if (((vector.x | vector.y) & 3) == 0) {
        BW_UNROLL
        for (int y = 0; y < kCellSize; ++y)
            predicted[y] = load_tile_row(corner + kLumaTapsBefore, stride, y + kLumaTapsBefore);
        return;
    }
    TileRow filtered[kCellSize + kLumaTaps - 1];
    BW_UNROLL
    for (int y = 0; y < kCellSize + kLumaTaps - 1; ++y)
        filtered[y] = filter_along_row(corner, stride, y, vector.x & 3, depth);
    const TileRow brightest = hn::Set(Shorts(), static_cast<int16_t>((1 << depth) - 1));
    BW_UNROLL
    for (int y = 0; y < kCellSize; ++y) {
        const TileRow row =
            filter_rows(filtered + y, luma_filter(vector.y & 3), 1 << (19 - depth), 20 - depth);
        predicted[y] = hn::Min(hn::Max(row, hn::Zero(Shorts())), brightest);
    }
}

// After three of the four butterfly stages, which 12-bit differences leave within 16 bits. The
// last is not needed: (|a + b| + |a - b|) / 2 is max(|a|, |b|). Each such maximum comes out twice.
HWY_INLINE RowSums twice_satd(const TileRow *rows) {
    const TileRow a = hn::Add(rows[0], rows[1]);
    const TileRow b = hn::Sub(rows[0], rows[1]);
    const TileRow c = hn::Add(rows[2], rows[3]);
    const TileRow d = hn::Sub(rows[2], rows[3]);
    RowSums sums = hn::Zero(Ints());
    for (const TileRow row : {hn::Add(a, c), hn::Add(b, d), hn::Sub(a, c), hn::Sub(b, d)}) {
        const TileRow swapped = hn::Reverse2(Shorts(), row);
        const TileRow sizes = hn::Abs(hn::OddEven(hn::Sub(row, swapped), hn::Add(row, swapped)));
        const TileRow others =
            hn::BitCast(Shorts(), hn::Reverse2(Ints(), hn::BitCast(Ints(), sizes)));
        sums = hn::Add(sums, dot_pairs(hn::Max(sizes, others), hn::Set(Shorts(), 1)));
    }
    return sums;
}

// Two lanes for each cell. They add up to its SAD or its SSD, and each is its SATD.
HWY_INLINE RowSums sum_differences(Metric metric, const TileRow *rows) {
    if (metric == kSatd)
        return twice_satd(rows);
    if (metric == kSsd)
        return hn::Add(hn::Add(dot_pairs(rows[0], rows[0]), dot_pairs(rows[1], rows[1])),
                       hn::Add(dot_pairs(rows[2], rows[2]), dot_pairs(rows[3], rows[3])));
    const TileRow sizes = hn::Add(hn::Add(hn::Abs(rows[0]), hn::Abs(rows[1])),
                                  hn::Add(hn::Abs(rows[2]), hn::Abs(rows[3])));
    return dot_pairs(sizes, hn::Set(Shorts(), 1));
}

template <class Sample>
HWY_INLINE TileCells measure_tile(Metric metric, const Sample *tile, ptrdiff_t tile_stride,
                                  const Sample *corner, ptrdiff_t stride, Vector vector,
                                  int depth) {
    TileCells cells;
    for (int top = 0; top < kTileSize; top += kCellSize * kRowsPerVector) {
        TileRow rows[kCellSize];
        predict_rows(corner + top * stride, stride, vector, depth, rows);
        BW_UNROLL
        for (int y = 0; y < kCellSize; ++y)
            rows[y] = hn::Sub(load_tile_row(tile, tile_stride, top + y), rows[y]);
        const RowSums halves = sum_differences(metric, rows);
        const RowSums sums =
            metric == kSatd ? halves : hn::Add(halves, hn::Reverse2(Ints(), halves));
        const hn::Half<Ints> half;
        hn::StoreU(hn::LowerHalf(half, hn::ConcatEven(Ints(), sums, sums)), half,
                   reinterpret_cast<int32_t *>(cells.cell) + top / 2);
    }
    return cells;
}

// Passes inline all that they call, but this is too long to have in each.
template <class Sample>
HWY_NOINLINE HWY_FLATTEN TileCells measure_tile_apart(Metric metric, const Sample *tile,
                                                      ptrdiff_t tile_stride, const Sample *corner,
                                                      ptrdiff_t stride, Vector vector, int depth) {
    return measure_tile(metric, tile, tile_stride, corner, stride, vector,
                        sizeof(Sample) == 1 ? 8 : depth);
}

HWY_INLINE TileCells tile_distortion(Metric metric, Plane current, Plane reference, int x, int y,
                                     Vector vector) {
    const int left = clamp_to_margin(x + (vector.x >> 2) - kLumaTapsBefore, reference.width);
    const int top = clamp_to_margin(y + (vector.y >> 2) - kLumaTapsBefore, reference.height);
    if (reference.depth > 8)
        return measure_tile_apart<uint16_t>(metric, row16(current, y) + x, current.stride,
                                            row16(reference, top) + left, reference.stride, vector,
                                            reference.depth);
    const uint8_t *tile = row8(current, y) + x;
    const uint8_t *corner = row8(reference, top) + left;
    if (metric == kSad && ((vector.x | vector.y) & 3) == 0)
        return measure_tile(kSad, tile, current.stride, corner, reference.stride, Vector{0, 0}, 8);
    return measure_tile_apart(metric, tile, current.stride, corner, reference.stride, vector, 8);
}

} // namespace HWY_NAMESPACE

using HWY_NAMESPACE::tile_distortion;

} // namespace bw::me
