// The specification of tile_distortion(), which distortion.h describes.
#pragma once

#include "me_core/cost.h"
#include "me_core/interpolation.h"
#include "me_core/plane.h"

namespace bw::me {

BW_KERNEL TileCells tile_distortion(Metric metric, Plane current, Plane reference, int x, int y,
                                    Vector vector) {
    const int left = x + (vector.x >> 2);
    const int top = y + (vector.y >> 2);
    const bool is_whole = ((vector.x | vector.y) & 3) == 0;

    int rows[kTileSize + kLumaTaps - 1][kTileSize];
    for (int j = 0; j < kTileSize + kLumaTaps - 1 && !is_whole; ++j) {
        for (int i = 0; i < kTileSize; ++i) {
            int sum = 0;
            for (int tap = 0; tap < kLumaTaps; ++tap)
                sum += filter_tap(luma_filter(vector.x & 3), tap) *
                       sample_at(reference, left + i + tap - kLumaTapsBefore,
                                 top + j - kLumaTapsBefore);
            rows[j][i] = after_row_filter(sum, reference.depth);
        }
    }

    int differences[4][16];
    for (int j = 0; j < kTileSize; ++j) {
        for (int i = 0; i < kTileSize; ++i) {
            int sum = 0;
            for (int tap = 0; tap < kLumaTaps && !is_whole; ++tap)
                sum += filter_tap(luma_filter(vector.y & 3), tap) * rows[j + tap][i];
            const int predicted = is_whole ? sample_at(reference, left + i, top + j)
                                           : after_column_filter(sum, reference.depth);
            differences[j / 4 * 2 + i / 4][j % 4 * 4 + i % 4] =
                sample_at(current, x + i, y + j) - predicted;
        }
    }

    TileCells cells;
    for (int cell = 0; cell < 4; ++cell)
        cells.cell[cell] = cell_distortion(metric, differences[cell]);
    return cells;
}

} // namespace bw::me
