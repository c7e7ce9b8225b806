// Compositing: blends a list of primitives into a picture of any format.
//
// A team blends its bin's primitives into a transparent RGB layer at full resolution, and then lays
// that over each component. So the picture is read and rounded once, and a subsampled component
// gets the mean of the pixels that it covers. Lanes share out the columns.
#pragma once

#include "base/component.h"
#include "report/overlay/wheel.h"
#include "runtime/pass.h"
#include "runtime/prefetch.h"

BW_NAMESPACE_BEGIN(bw::report)

// Primitives are sorted into square bins, and a bin is an item of the pass.
BW_CONSTANT(kBinSize, 32);

// Lengths count 128ths of a pixel and opacities 128ths, so a distance to an edge is a coverage.
BW_CONSTANT(kUnitBits, 7);
BW_CONSTANT(kUnit, 1 << kUnitBits);
BW_CONSTANT(kDirectionBits, 12); // A direction has length 1 << kDirectionBits.

BW_CONSTANT(kFarAway, 1 << 24);

// An arrowhead's half angle, 25 degrees, in 256ths.
BW_CONSTANT(kHeadSine, 108);
BW_CONSTANT(kHeadCosine, 232);

typedef struct Arrow {
    int tip_x, tip_y;
    int16_t direction_x, direction_y;
    int length;
    int head_length; // 0 leaves a plain line.
    int half_width;  // Of the shaft.
    int outline;     // The width of the dark rim that sets it off from any background.
} Arrow;

typedef enum Shape { kBox, kArrow } Shape;

typedef struct Primitive {
    Shape shape;
    uint16_t left, top, right, bottom; // In pixels: the box, or the arrow's bounds. Half open.
    Ink ink;
    Arrow arrow;
} Primitive;

// A component's value for an ink, scaled to 16 bits: offset + red * ink.red + and so on, with the
// ink's colours counted from 0 to 1.
typedef struct ColourWeights {
    int red, green, blue, offset;
} ColourWeights;

typedef struct CompositePass {
    Grid grid; // Of bins.
    int component_count;
    Component canvas[3];
    ColourWeights weights[3];
    int is_rgb;
    int gray_under; // Makes the picture gray first, where its colours would falsify the overlay's.
    BW_GLOBAL const Primitive *primitives;
    // Bin n holds the primitives entries[starts[n]] up to entries[starts[n + 1]], bottom first.
    BW_GLOBAL const uint32_t *starts;
    BW_GLOBAL const uint32_t *entries;
    // May be null: a plane of x and one of y, in pixels, which is painted under the primitives.
    BW_GLOBAL const float *flow;
    int flow_sign; // Takes its vectors forward in time.
    Wheel wheel;
} CompositePass;

// All of a bin's primitives, blended: premultiplied red, green and blue, and alpha.
typedef struct CompositeScratch {
    uint16_t layer[4][kBinSize][kBinSize];
    uint16_t half_row[kBinSize / 2];
} CompositeScratch;

// The rows of a bin that have anything on them, in whole rows of any component. Half open.
typedef struct RowRange {
    int top, bottom;
} RowRange;

BW_KERNEL RowRange painted_rows(const CompositePass *pass, uint32_t first, uint32_t last,
                                int bin_top) {
    RowRange rows = {pass->flow ? 0 : kBinSize, pass->flow ? kBinSize : 0};
    for (uint32_t entry = first; entry < last; ++entry) {
        BW_GLOBAL const Primitive *primitive = &pass->primitives[pass->entries[entry]];
        rows.top = min_int(rows.top, max_int(primitive->top - bin_top, 0));
        rows.bottom = max_int(rows.bottom, min_int(primitive->bottom - bin_top, kBinSize));
    }
    const int step = pass->component_count > 1 ? 1 << pass->canvas[1].log2_step_y : 1;
    rows.top &= -step;
    rows.bottom = (rows.bottom + step - 1) & -step;
    return rows;
}

BW_KERNEL void make_gray(const CompositePass *pass, Team team, int bin_left, int bin_top) {
    const Component second = pass->canvas[1];
    const Component third = pass->canvas[2];
    const int right = min_int((bin_left + kBinSize) >> second.log2_step_x, second.width);
    const int bottom = min_int((bin_top + kBinSize) >> second.log2_step_y, second.height);
    for (int y = bin_top >> second.log2_step_y; y < bottom; ++y) {
        for (int x = (bin_left >> second.log2_step_x) + team.lane; x < right; x += team.size) {
            int value = 1 << (second.depth - 1);
            if (pass->is_rgb) {
                const int red = load_sample(pass->canvas[0], x, y);
                value = (2 * red + 5 * load_sample(second, x, y) + load_sample(third, x, y)) >> 3;
                store_sample(pass->canvas[0], x, y, value);
            }
            store_sample(second, x, y, value);
            store_sample(third, x, y, value);
        }
    }
}

BW_KERNEL void clear_layer(Team team, BW_LOCAL CompositeScratch *scratch, RowRange rows) {
    for (int channel = 0; channel < 4; ++channel)
        for (int y = rows.top; y < rows.bottom; ++y)
            for (int x = team.lane; x < kBinSize; x += team.size)
                scratch->layer[channel][y][x] = 0;
}

// Covers `covered` of a pixel: `inked` of it with the ink, the rest of that with black.
BW_KERNEL void blend_pixel(BW_LOCAL CompositeScratch *scratch, int x, int y, Ink ink, int inked,
                           int covered) {
    const int added[4] = {ink.red * inked, ink.green * inked, ink.blue * inked,
                          covered << kInkBits};
    BW_UNROLL
    for (int channel = 0; channel < 4; ++channel) {
        const int kept = scratch->layer[channel][y][x] * (kUnit - covered) >> kUnitBits;
        scratch->layer[channel][y][x] = (uint16_t)(kept + added[channel]);
    }
}

// A bin's pixels beyond the picture repeat its edge, for the sake of the last chroma sample.
BW_KERNEL void blend_flow(const CompositePass *pass, Team team, BW_LOCAL CompositeScratch *scratch,
                          int bin_left, int bin_top) {
    const int width = pass->canvas[0].width;
    const int height = pass->canvas[0].height;
    for (int y = 0; y < kBinSize; ++y) {
        BW_GLOBAL const float *row =
            pass->flow + (ptrdiff_t)min_int(bin_top + y, height - 1) * width;
        for (int x = team.lane; x < kBinSize; x += team.size) {
            BW_GLOBAL const float *vector = row + min_int(bin_left + x, width - 1);
            const Ink ink =
                wheel_ink(&pass->wheel, pass->flow_sign * (int)(vector[0] * kSpeedUnit),
                          pass->flow_sign * (int)(vector[(ptrdiff_t)width * height] * kSpeedUnit));
            blend_pixel(scratch, x, y, ink, ink.opacity, ink.opacity);
        }
    }
}

// The distance from (x, y), counted from the tip, to the arrow's edge; negative inside. It takes
// the farthest of the edges' lines, which needs no root and keeps the outline's corners sharp.
BW_KERNEL int arrow_distance(Arrow arrow, int x, int y) {
    const int back = -(x * arrow.direction_x + y * arrow.direction_y) >> kDirectionBits;
    const int aside = abs_int(x * arrow.direction_y - y * arrow.direction_x) >> kDirectionBits;
    const int to_shaft = max_int(aside - arrow.half_width,
                                 max_int(back - arrow.length, arrow.head_length / 2 - back));
    const int to_flanks = (aside * kHeadCosine - back * kHeadSine) >> 8;
    const int to_head = max_int(to_flanks, max_int(back - arrow.head_length, -back));
    return min_int(to_shaft, to_head);
}

// Of a pixel whose centre is `distance` outside a straight edge.
BW_KERNEL int edge_coverage(int distance) {
    return clamp_int(kUnit / 2 - distance, 0, kUnit);
}

BW_KERNEL void blend_primitive(Team team, BW_LOCAL CompositeScratch *scratch, Primitive primitive,
                               int bin_left, int bin_top) {
    const int left = max_int(primitive.left - bin_left, 0);
    const int right = min_int(primitive.right - bin_left, kBinSize);
    const int bottom = min_int(primitive.bottom - bin_top, kBinSize);
    const Ink ink = primitive.ink;
    const Arrow arrow = primitive.arrow;

    for (int y = max_int(primitive.top - bin_top, 0); y < bottom; ++y) {
        if (primitive.shape == kBox) {
            for (int x = left + team.lane; x < right; x += team.size)
                blend_pixel(scratch, x, y, ink, ink.opacity, ink.opacity);
            continue;
        }
        const int from_tip_x = bin_left * kUnit + kUnit / 2 - arrow.tip_x;
        const int from_tip_y = (bin_top + y) * kUnit + kUnit / 2 - arrow.tip_y;
        // A whole row is a few vectors on a CPU, where a part of one would end in scalar code.
        BW_KEEP_LOOP
        for (int x = team.lane; x < kBinSize; x += team.size) {
            const int to_arrow = arrow_distance(arrow, from_tip_x + x * kUnit, from_tip_y);
            const int distance = (x >= left) & (x < right) ? to_arrow : kFarAway;
            const int body = edge_coverage(distance);
            const int rim = (edge_coverage(distance - arrow.outline) - body) * 5 >> 3;
            blend_pixel(scratch, x, y, ink, body * ink.opacity >> kUnitBits,
                        (body + rim) * ink.opacity >> kUnitBits);
        }
    }
}

// Shrinks the layer, in place, to a subsampled component's resolution.
BW_KERNEL void subsample_layer(Team team, BW_LOCAL CompositeScratch *scratch, Component component,
                               RowRange rows) {
    const int log2_step = component.log2_step_y;
    for (int channel = 0; channel < 4; ++channel) {
        BW_LOCAL uint16_t (*layer)[kBinSize] = scratch->layer[channel];
        for (int halving = 1; halving <= log2_step; ++halving)
            for (int y = rows.top >> halving; y < rows.bottom >> halving; ++y)
                for (int x = team.lane; x < kBinSize; x += team.size)
                    layer[y][x] = (uint16_t)((layer[2 * y][x] + layer[2 * y + 1][x] + 1) >> 1);
        team_sync(team);
        for (int halving = 0; halving < component.log2_step_x; ++halving) {
            for (int y = rows.top >> log2_step; y < rows.bottom >> log2_step; ++y) {
                BW_KEEP_LOOP
                for (int x = team.lane; x < kBinSize / 2; x += team.size)
                    scratch->half_row[x] = (uint16_t)((layer[y][2 * x] + layer[y][2 * x + 1]) >> 1);
                team_sync(team);
                for (int x = team.lane; x < kBinSize / 2; x += team.size)
                    layer[y][x] = scratch->half_row[x];
            }
            team_sync(team);
        }
    }
}

// The layer keeps 12 of its bits and samples are scaled to 16, so sums stay under 2^30.
BW_KERNEL int laid_over(BW_LOCAL const CompositeScratch *scratch, ColourWeights weights, int x,
                        int y, int sample, int depth) {
    const int layer_bits = 12;
    const int dropped = kUnitBits + kInkBits - layer_bits;
    const int to_16_bits = 16 - depth;
    const int alpha = scratch->layer[3][y][x] >> dropped;
    const int ink = weights.red * (scratch->layer[0][y][x] >> dropped) +
                    weights.green * (scratch->layer[1][y][x] >> dropped) +
                    weights.blue * (scratch->layer[2][y][x] >> dropped) + weights.offset * alpha;
    const int blend = ink + (sample << to_16_bits) * ((1 << layer_bits) - alpha);
    const int value = (blend + (1 << (layer_bits + to_16_bits - 1))) >> (layer_bits + to_16_bits);
    return clamp_int(value, 0, (1 << depth) - 1);
}

// `count` is a constant, so that this vectorises with no remainder.
BW_KERNEL void lay_over_bytes(Team team, BW_LOCAL const CompositeScratch *scratch,
                              ColourWeights weights, int y, BW_GLOBAL uint8_t *BW_RESTRICT row,
                              int count) {
    BW_KEEP_LOOP
    for (int x = team.lane; x < count; x += team.size)
        row[x] = (uint8_t)laid_over(scratch, weights, x, y, row[x], 8);
}

BW_KERNEL void lay_over(Team team, BW_LOCAL const CompositeScratch *scratch, Component canvas,
                        ColourWeights weights, int bin_left, int bin_top, RowRange rows) {
    const int left = bin_left >> canvas.log2_step_x;
    const int top = bin_top >> canvas.log2_step_y;
    const int columns = min_int(kBinSize >> canvas.log2_step_x, canvas.width - left);
    const int bottom = min_int(rows.bottom >> canvas.log2_step_y, canvas.height - top);

    for (int y = rows.top >> canvas.log2_step_y; y < bottom; ++y) {
        BW_GLOBAL uint8_t *row = component_at(canvas, left, top + y);
        if (canvas.step_bytes == 1 && columns == kBinSize) {
            lay_over_bytes(team, scratch, weights, y, row, kBinSize);
        } else if (canvas.step_bytes == 1 && columns == kBinSize / 2) {
            lay_over_bytes(team, scratch, weights, y, row, kBinSize / 2);
        } else {
            for (int x = team.lane; x < columns; x += team.size)
                store_sample(canvas, left + x, top + y,
                             laid_over(scratch, weights, x, y,
                                       load_sample(canvas, left + x, top + y), canvas.depth));
        }
    }
}

BW_KERNEL void composite_bin(const CompositePass *pass, Team team,
                             BW_LOCAL CompositeScratch *scratch, int bin_x, int bin_y) {
    const uint32_t first = pass->starts[bin_y * pass->grid.columns + bin_x];
    const uint32_t last = pass->starts[bin_y * pass->grid.columns + bin_x + 1];
    if (first == last && !pass->flow)
        return;
    const int left = bin_x * kBinSize;
    const int top = bin_y * kBinSize;

    if (pass->gray_under && pass->component_count == 3)
        make_gray(pass, team, left, top);
    const RowRange rows = painted_rows(pass, first, last, top);
    for (int i = 0; i < pass->component_count; ++i) {
        const Component canvas = pass->canvas[i];
        const int above = rows.top >> canvas.log2_step_y;
        prefetch_rows(component_at(canvas, ((left + kBinSize) >> canvas.log2_step_x) - 1,
                                   (top >> canvas.log2_step_y) + above),
                      canvas.stride_bytes, (rows.bottom >> canvas.log2_step_y) - above);
    }
    clear_layer(team, scratch, rows);
    if (pass->flow)
        blend_flow(pass, team, scratch, left, top);
    team_sync(team);
    for (uint32_t entry = first; entry < last; ++entry) {
        blend_primitive(team, scratch, pass->primitives[pass->entries[entry]], left, top);
        team_sync(team);
    }
    for (int i = 0; i < pass->component_count; ++i) {
        if (i == 1) { // The third component is sampled like the second.
            team_sync(team);
            subsample_layer(team, scratch, pass->canvas[i], rows);
        }
        lay_over(team, scratch, pass->canvas[i], pass->weights[i], left, top, rows);
    }
}

BW_PASS(CompositePass, composite_bin, 32, CompositeScratch)

BW_NAMESPACE_END
