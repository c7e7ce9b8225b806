// tile_distortion() for one work-item, a row of eight samples at a time; reference/tile.hpp
// specifies it.
#include "me_core/cost.h"
#include "me_core/interpolation.h"
#include "me_core/opencl/packed.cl"
#include "me_core/plane.h"

// The most common case of all: no interpolation, and four samples an instruction.
BW_KERNEL TileCells whole_pixel_sad(Plane current, Plane reference, int x, int y, int left,
                                    int top) {
    TileCells cells = {{0, 0, 0, 0}};
    BW_UNROLL
    for (int j = 0; j < kTileSize; ++j) {
        const uint2 ours = *(__global const uint2 *)(row8(current, y + j) + x);
        const uint2 theirs = load_unaligned(row8(reference, top + j) + left);
        uint32_t *pair = cells.cell + j / kCellSize * 2;
        pair[0] = add_sad4(ours.x, theirs.x, pair[0]);
        pair[1] = add_sad4(ours.y, theirs.y, pair[1]);
    }
    return cells;
}

BW_KERNEL int8 load_eight(Plane plane, int x, int y) {
    return plane.depth == 8 ? convert_int8(as_uchar8(load_unaligned(row8(plane, y) + x)))
                            : convert_int8(vload8(0, row16(plane, y) + x));
}

BW_KERNEL int8 filter(const int8 *inputs, uint64_t taps) {
    int8 sum = 0;
    BW_UNROLL
    for (int tap = 0; tap < kLumaTaps; ++tap)
        sum = mad24(inputs[tap], (int8)filter_tap(taps, tap), sum);
    return sum;
}

// Eight samples of a row after the rows' filter, from 15 that start at (x, y).
BW_KERNEL int8 filter_row(Plane plane, int x, int y, uint64_t taps) {
    const int16 s = (int16)(load_eight(plane, x, y), load_eight(plane, x + kTileSize, y));
    const int8 shifted[kLumaTaps] = {s.s01234567, s.s12345678, s.s23456789, s.s3456789a,
                                     s.s456789ab, s.s56789abc, s.s6789abcd, s.s789abcde};
    return filter(shifted, taps) >> (plane.depth - 8);
}

// Rows stream through the two filters a row of cells at a time, so that they stay in registers. It
// is a real function: it is long, and passes call it from many places.
static __attribute__((noinline)) TileCells interpolated_distortion(Metric metric, Plane current,
                                                                   Plane reference, int x, int y,
                                                                   int left, int top,
                                                                   Vector vector) {
    enum { kKept = kLumaTaps - 1 };
    const uint64_t row_taps = luma_filter(vector.x & 3);
    int8 rows[kKept + kCellSize];
    BW_UNROLL
    for (int row = 0; row < kKept; ++row)
        rows[row] = filter_row(reference, left, top + row, row_taps);

    TileCells cells = {{0, 0, 0, 0}};
    for (int first = 0; first < kTileSize; first += kCellSize) {
        int differences[2][16];
        BW_UNROLL
        for (int j = 0; j < kCellSize; ++j) {
            rows[kKept + j] = filter_row(reference, left, top + first + kKept + j, row_taps);
            int sums[kTileSize], ours[kTileSize];
            vstore8(filter(rows + j, luma_filter(vector.y & 3)), 0, sums);
            vstore8(load_eight(current, x, y + first + j), 0, ours);
            BW_UNROLL
            for (int i = 0; i < kTileSize; ++i)
                differences[i / 4][4 * j + i % 4] =
                    ours[i] - after_column_filter(sums[i], reference.depth);
        }
        BW_UNROLL
        for (int row = 0; row < kKept; ++row)
            rows[row] = rows[row + kCellSize];
        BW_UNROLL
        for (int i = 0; i < 2; ++i) {
            cells.cell[i] = cells.cell[2 + i];
            cells.cell[2 + i] = cell_distortion(metric, differences[i]);
        }
    }
    return cells;
}

BW_KERNEL TileCells tile_distortion(Metric metric, Plane current, Plane reference, int x, int y,
                                    Vector vector) {
    const int left = clamp_to_margin(x + (vector.x >> 2) - kLumaTapsBefore, reference.width);
    const int top = clamp_to_margin(y + (vector.y >> 2) - kLumaTapsBefore, reference.height);
    if (reference.depth == 8 && metric == kSad && ((vector.x | vector.y) & 3) == 0)
        return whole_pixel_sad(current, reference, x, y, left + kLumaTapsBefore,
                               top + kLumaTapsBefore);
    return interpolated_distortion(metric, current, reference, x, y, left, top, vector);
}
