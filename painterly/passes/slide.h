// How a GPU paints. Each column of a strip has a histogram of its square in scratch
// memory. A step down adds the row that enters the square and takes away the row that leaves it.
//
// A thread block owns a strip. Neighbouring threads own neighbouring columns, so that their
// histograms lie in different banks whichever bins they touch. Large histograms leave room for few
// blocks, and large radii call for tall strips; to keep the GPU busy then, each column has several
// lanes, which share out its pixels and its bins.
#pragma once

#include "painterly/passes/histogram.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::paint)

// An item is a strip.
typedef struct SlidePass {
    Grid grid;
    BinnedPicture binned;
    Canvas target;
    Brush brush;
    int strip_rows;
} SlidePass;

BW_FUNCTION int can_hold(Packing packing, const SlidePass *pass) {
    if (packing.deep != pass->binned.deep || packing.colours < pass->target.colour_count)
        return 0;
    if (packing.words > packing.colours)
        return 1;
    const int greatest_sample = (1 << pass->target.colours[0].depth) - 1;
    const int in_first = sum_bits(packing, count_shift(packing, pass->brush.radius));
    const int room = packing.words < packing.colours ? min_int(in_first, 16) : in_first;
    return (square_area(pass->brush.radius) * greatest_sample) >> room == 0;
}

// The column's sample of each colour in the target's top row; null where this thread stores none.
// A subsampled colour is that of the top left pixel of those that share it.
typedef struct Outlet {
    BW_GLOBAL uint8_t *samples[3];
    int x;
} Outlet;

BW_KERNEL Outlet outlet_of(const SlidePass *pass, const Column *column, int x) {
    const int stores = column->lane.index == 0 && x < pass->binned.width;
    Outlet outlet = {{0}, x};
    BW_UNROLL
    for (int i = 0; i < column->packing.colours; ++i) {
        const Component colour = colour_of(&pass->target, i, column->packing.deep);
        if (stores && i < pass->target.colour_count && starts_sample(x, colour.log2_step_x))
            outlet.samples[i] = component_at(colour, x >> colour.log2_step_x, 0);
    }
    return outlet;
}

BW_KERNEL void store_pixel(const Canvas *target, Packing packing, Outlet outlet, int y,
                           const int *means) {
    BW_UNROLL
    for (int i = 0; i < packing.colours; ++i) {
        Component colour = colour_of(target, i, packing.deep);
        colour.data = outlet.samples[i];
        if (!colour.data || (i > 0 && !starts_sample_row(colour, y)))
            continue;
        const int sample = packing.weighted && target->opacity.is_premultiplied
                               ? premultiply(&target->opacity, i, means[i],
                                             shared_alpha(&target->opacity, &colour, outlet.x, y))
                               : means[i];
        store_sample(colour, 0, y >> colour.log2_step_y, sample);
    }
}

// Where its whole square is transparent, which only weights can say, a pixel keeps its colours.
BW_KERNEL void take_means(const SlidePass *pass, Packing packing, Blend blend, int x, int y,
                          int *means) {
    if (packing.weighted && blend.count == 0) {
        const BinnedPixel own = load_binned(pass->binned, packing.deep, y * pass->binned.width + x);
        for (int i = 0; i < packing.colours; ++i)
            means[i] = (int)own.colours[i];
    } else {
        for (int i = 0; i < packing.colours; ++i)
            means[i] = rounded_mean(blend.sums[i], blend.count);
    }
}

// Reads the histogram, and returns once all the column's lanes are done with it.
BW_KERNEL void paint_pixel(const SlidePass *pass, const Column *column, Outlet outlet, int y) {
    const uint32_t key = fullest_key(column);
    int means[3] = {0};
    if (pass->brush.softness > 0) {
        const int bar = blend_bar(pass->brush.softness, (int)(key >> column->count_shift));
        const Blend blend = gather_blend(column, blend_bins(column, bar));
        if (outlet.samples[0])
            take_means(pass, column->packing, blend, outlet.x, y, means);
    } else if (column->packing.weighted) {
        const Blend nothing = {{0, 0, 0}, 0};
        const int bin = bin_of_key(column, key);
        const Blend blend = blend_bin_in(column, nothing, bin, load_tally(column, bin), 1);
        strip_sync(column->lane);
        if (outlet.samples[0])
            take_means(pass, column->packing, blend, outlet.x, y, means);
    } else {
        const Tally tally = load_tally(column, bin_of_key(column, key));
        strip_sync(column->lane);
        if (outlet.samples[0])
            for (int i = 0; i < column->packing.colours; ++i)
                means[i] = rounded_tally_mean(tally.sums[i], tally.count);
    }
    store_pixel(&pass->target, column->packing, outlet, y, means);
    if (column->lane.index == 0 && column->lane.count > 1)
        *note_word(column, 0) = 0;
}

// Counts a strip's first square, all but its bottom row, which is `end`.
BW_KERNEL void fill_square(const Column *column, BinnedPicture binned, int first, int end) {
    for (; first + 1 < end; first += 2) {
        const RowPair rows = {first, 1, first + 1, 1};
        count_rows(column, binned, rows);
    }
    if (first < end)
        count_row(column, binned, first, 1);
}

// A variant is twice the index of a packing, plus 1 if several lanes share each column. A lone lane
// is the common case, and as a constant it removes all that is shared out. Columns past the
// picture's right edge go through the motions, for the sake of strip_sync().
BW_KERNEL void slide_strip(const SlidePass *pass, Team team, BW_LOCAL uint32_t *memory, int strip_x,
                           int strip_y, int variant) {
    const Packing packing = packing_at(variant / 2);
    const bool is_shared = variant % 2;
    const int place = is_shared ? team.lane & (packing.columns - 1) : team.lane;
    const int shift = floor_log2((uint32_t)packing.columns);
    const Lane lane = {team, is_shared ? team.lane >> shift : 0,
                       is_shared ? team.size >> shift : 1};
    BW_LOCAL uint32_t *scratch = in_register(memory + place);

    const BinnedPicture binned = pass->binned;
    if (binned.needs_weights && (int)*binned.needs_weights != packing.weighted)
        return;
    const int radius = pass->brush.radius;
    const int x = strip_x * packing.columns + place;
    const Column column = {packing,
                           lane,
                           pass->brush.levels,
                           count_shift(packing, radius),
                           scratch,
                           share_of(lane, clamp_int(x - radius, 0, binned.width),
                                    min_int(x + radius + 1, binned.width)),
                           share_of(lane, 0, pass->brush.levels)};
    clear_column(&column);
    strip_sync(lane);

    const Outlet outlet = outlet_of(pass, &column, x);
    const int top = strip_y * pass->strip_rows;
    const int reach = row_radius(pass->brush, &pass->target);
    const int first = max_int(top - reach, 0);
    const int end = min_int(top + pass->strip_rows, binned.height);
    fill_square(&column, binned, first, min_int(top + reach, binned.height));
    for (int y = top; y < end; ++y) {
        const RowPair step = {y + reach, 1, y - reach - 1, -1};
        if (step.y < binned.height && step.other_y >= first)
            count_rows(&column, binned, step);
        else if (step.y < binned.height)
            count_row(&column, binned, step.y, 1);
        else if (step.other_y >= first)
            count_row(&column, binned, step.other_y, -1);
        strip_sync(lane);
        paint_pixel(pass, &column, outlet, y);
    }
}

BW_BLOCK_PASS(SlidePass, slide_strip, uint32_t,
              (Blocks{.lanes = kMaxColumnLanes * kMaxTeamSize,
                      .takes_fewer = true,
                      .at_once = 2,
                      .variants = 2 * kPackings,
                      .backends = {.cuda = true, .opencl = true}}))

BW_NAMESPACE_END
