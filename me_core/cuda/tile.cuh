// tile_distortion() for one CUDA thread; reference/tile.hpp specifies it.
#pragma once

#include "me_core/cost.h"
#include "me_core/cuda/packed.cuh"
#include "me_core/interpolation.h"
#include "me_core/plane.h"

namespace bw::me {
namespace cuda {

constexpr int kFootprint = kTileSize + kLumaTaps - 1;

// The most common case of all: no interpolation, and four samples an instruction.
__device__ inline TileCells whole_pixel_sad(Plane current, Plane reference, int x, int y, int left,
                                            int top) {
    TileCells cells{};
    BW_UNROLL
    for (int j = 0; j < kTileSize; ++j) {
        const uint2 ours = __ldg(reinterpret_cast<const uint2 *>(row8(current, y + j) + x));
        uint32_t theirs[2];
        load_unaligned(row8(reference, top + j) + left, theirs);
        uint32_t *pair = cells.cell + j / kCellSize * 2;
        pair[0] = add_sad4(ours.x, theirs[0], pair[0]);
        pair[1] = add_sad4(ours.y, theirs[1], pair[1]);
    }
    return cells;
}

// The current picture's row of a tile.
template <class Sample>
struct __align__(kTileSize * sizeof(Sample)) TileRow {
    Sample at[kTileSize];
};

template <class Sample>
__device__ const Sample *samples_at(Plane plane, int x, int y) {
    return reinterpret_cast<const Sample *>(plane.origin) + ptrdiff_t{y} * plane.stride + x;
}

// Two cells side by side. Each call is compiled for its metric.
__device__ inline void measure_cells(Metric metric, int (&differences)[2][16], uint32_t *cells) {
    BW_UNROLL
    for (int i = 0; i < 2; ++i)
        cells[i] = metric == kSad   ? cell_distortion(kSad, differences[i])
                   : metric == kSsd ? cell_distortion(kSsd, differences[i])
                                    : cell_distortion(kSatd, differences[i]);
}

// Any other metric or depth, still with no interpolation.
template <class Sample>
__device__ __noinline__ TileCells whole_pixel_distortion(Metric metric, Plane current,
                                                         Plane reference, int x, int y, int left,
                                                         int top) {
    constexpr int kInWord = sizeof(uint32_t) / sizeof(Sample);
    TileCells cells;
    int differences[2][16];
    BW_UNROLL
    for (int j = 0; j < kTileSize; ++j) {
        const auto ours = load_aligned<TileRow<Sample>>(samples_at<Sample>(current, x, y + j));
        uint32_t theirs[kTileSize / kInWord];
        load_unaligned(samples_at<Sample>(reference, left, top + j), theirs);
        BW_UNROLL
        for (int i = 0; i < kTileSize; ++i)
            differences[i / 4][j % 4 * 4 + i % 4] =
                ours.at[i] - static_cast<Sample>(theirs[i / kInWord] >> i % kInWord * 32 / kInWord);
        if (j % 4 == 3)
            measure_cells(metric, differences, cells.cell + j / 4 * 2);
    }
    return cells;
}

// Eight samples of a row after the rows' filter, from 15 that start at (x, y).
template <bool kWide>
__device__ void filter_row(Plane plane, int x, int y, uint64_t taps, int (&filtered)[kTileSize]) {
    uint32_t words[kWide ? 8 : 4];
    if constexpr (kWide) {
        load_unaligned(row16(plane, y) + x, words);
        uint32_t odd[7];
        BW_UNROLL
        for (int i = 0; i < 7; ++i)
            odd[i] = __funnelshift_r(words[i], words[i + 1], 16);
        BW_UNROLL
        for (int i = 0; i < kTileSize; ++i)
            filtered[i] =
                after_row_filter(add_dot8((i % 2 ? odd : words) + i / 2, 1, taps, 0), plane.depth);
    } else {
        load_unaligned(row8(plane, y) + x, words);
        const auto four_at = [&](int i) {
            return __funnelshift_r(words[i / 4], words[i / 4 + 1], i % 4 * 8);
        };
        BW_UNROLL
        for (int i = 0; i < kTileSize; ++i)
            filtered[i] = add_dot4(four_at(i + 4), taps >> 32, add_dot4(four_at(i), taps, 0));
    }
}

// Adds a row to the SADs of two cells. The columns' filter takes `pairs` from every other row.
__device__ inline void add_row_sad(const uint8_t *current, const uint32_t *pairs, uint64_t taps,
                                   uint32_t *cells) {
    constexpr int kShift = 12; // As after_column_filter() at 8 bits.
    const uint2 ours = __ldg(reinterpret_cast<const uint2 *>(current));
    int theirs[kTileSize];
    BW_UNROLL
    for (int i = 0; i < kTileSize; ++i)
        theirs[i] = add_dot8(pairs + i, 2 * kTileSize, taps, 1 << (kShift - 1)) >> kShift;
    cells[0] = add_sad4(ours.x, pack_clamped_bytes(theirs), cells[0]);
    cells[1] = add_sad4(ours.y, pack_clamped_bytes(theirs + kCellSize), cells[1]);
}

// Rows stream through the two filters, so that only eight filtered ones are live at a time. It is
// a real function: it is long, and passes call it from many places.
template <bool kWide, bool kIsByteSad = false>
__device__ __noinline__ TileCells interpolated_distortion(Metric metric, Plane current,
                                                          Plane reference, int x, int y, int left,
                                                          int top, Vector vector) {
    const int depth = kWide ? reference.depth : 8;
    const uint64_t row_taps = luma_filter(vector.x & 3);
    const uint64_t column_taps = luma_filter(vector.y & 3);

    TileCells cells{};
    uint32_t pairs[kFootprint - 1][kTileSize]; // A filtered sample and the one below it.
    int above[kTileSize];
    int differences[2][16];
    filter_row<kWide>(reference, left, top, row_taps, above);
    BW_UNROLL
    for (int row = 1; row < kFootprint; ++row) {
        int below[kTileSize];
        filter_row<kWide>(reference, left, top + row, row_taps, below);
        BW_UNROLL
        for (int i = 0; i < kTileSize; ++i) {
            pairs[row - 1][i] = pack_halves(above[i], below[i]);
            above[i] = below[i];
        }

        const int j = row - (kLumaTaps - 1);
        if (j < 0)
            continue;
        if constexpr (kIsByteSad) {
            add_row_sad(row8(current, y + j) + x, pairs[j], column_taps, cells.cell + j / 4 * 2);
            continue;
        }
        using Sample = std::conditional_t<kWide, uint16_t, uint8_t>;
        const auto ours = load_aligned<TileRow<Sample>>(samples_at<Sample>(current, x, y + j));
        BW_UNROLL
        for (int i = 0; i < kTileSize; ++i)
            differences[i / 4][j % 4 * 4 + i % 4] =
                ours.at[i] -
                after_column_filter(add_dot8(&pairs[j][i], 2 * kTileSize, column_taps, 0), depth);
        if (j % 4 == 3)
            measure_cells(metric, differences, cells.cell + j / 4 * 2);
    }
    return cells;
}

__device__ inline TileCells tile_distortion(Metric metric, Plane current, Plane reference, int x,
                                            int y, Vector vector) {
    const int left = clamp_to_margin(x + (vector.x >> 2) - kLumaTapsBefore, reference.width);
    const int top = clamp_to_margin(y + (vector.y >> 2) - kLumaTapsBefore, reference.height);
    const bool is_wide = reference.depth > 8;
    if (((vector.x | vector.y) & 3) != 0) {
        if (!is_wide && metric == kSad)
            return interpolated_distortion<false, true>(metric, current, reference, x, y, left, top,
                                                        vector);
        return is_wide ? interpolated_distortion<true>(metric, current, reference, x, y, left, top,
                                                       vector)
                       : interpolated_distortion<false>(metric, current, reference, x, y, left, top,
                                                        vector);
    }
    const int own_left = left + kLumaTapsBefore;
    const int own_top = top + kLumaTapsBefore;
    if (is_wide)
        return whole_pixel_distortion<uint16_t>(metric, current, reference, x, y, own_left,
                                                own_top);
    if (metric != kSad)
        return whole_pixel_distortion<uint8_t>(metric, current, reference, x, y, own_left, own_top);
    return whole_pixel_sad(current, reference, x, y, own_left, own_top);
}

} // namespace cuda

using cuda::tile_distortion;

} // namespace bw::me
