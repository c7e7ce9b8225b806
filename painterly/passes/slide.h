// How a GPU paints. Each column of a strip has a histogram of its square in scratch
// memory. A step down adds the row that enters the square and takes away the row that leaves it.
//
// A thread block owns a strip. Neighbouring threads own neighbouring columns, so that their
// histograms lie in different banks whichever bins they touch. Large histograms leave room for few
// blocks, and large radii call for tall strips; to keep the GPU busy then, each column has several
// lanes, which share out its pixels and its bins.
#pragma once

#include "painterly/binned.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::paint)

// What a kernel is compiled for. A Tally takes 32-bit words, as few as it can, since each costs an
// addition for each pixel. The count stands at the top of the first. Where there is room, the bin's
// rank, 255 - bin, stands below it, and the greatest first word is then simply the winner's.
//
//     colours  words
//        1       1     count, rank, sum
//        1       2     count, rank       | sum
//        3       2     count, rank, sum  | 16-bit sum, 16-bit sum
//        3       3     count, sum        | sum | sum
//        3       4     count, rank       | sum | sum | sum
//        3       7     count, rank       | three sums of low bytes | three of high bytes
typedef struct Packing {
    int deep; // As in BinnedPicture.
    int colours, words;
    int columns;  // Of a strip.
    int weighted; // A pixel is added as many times as its weight says.
} Packing;

BW_CONSTANT(kPackings, 14);

// The fastest come first. The narrow ones hold any tally, and fit 256 bins into the scratch memory
// of any GPU.
BW_FUNCTION Packing packing_at(int index) {
    // clang-format off
    const Packing packings[kPackings] = {
        // deep, colours, words, columns, weighted
        {0, 1, 1, 32, 0},
        {0, 1, 2, 32, 0},
        {0, 3, 2, 32, 0},
        {0, 3, 3, 32, 0},
        {0, 3, 4, 32, 0},
        {1, 1, 2, 32, 0},
        {1, 3, 3, 32, 0},
        {1, 3, 4, 32, 0},
        {0, 3, 4, 4, 0},
        {1, 3, 4, 4, 0},
        {0, 3, 4, 32, 1},
        {1, 3, 7, 32, 1},
        {0, 3, 4, 4, 1},
        {1, 3, 7, 2, 1},
    };
    // clang-format on
    return packings[index];
}

BW_CONSTANT(kMaxColumnLanes, 16);

// Weighted totals leave room for fewer carries when a column's lanes add them up.
BW_FUNCTION int max_column_lanes(Packing packing) {
    return packing.weighted ? kMaxColumnLanes / 2 : kMaxColumnLanes;
}

// One of the lanes that share a column.
typedef struct Lane {
    Team team;
    int index, count; // Among those lanes.
} Lane;

// An item is a strip.
typedef struct SlidePass {
    Grid grid;
    BinnedPicture binned;
    Canvas target;
    Brush brush;
    int strip_rows;
} SlidePass;

BW_FUNCTION int square_area(int radius) {
    return (2 * radius + 1) * (2 * radius + 1);
}

// The bits below the count: at least 17, or 9 if it is weighted.
BW_FUNCTION int count_shift(Packing packing, int radius) {
    return 31 - floor_log2((uint32_t)square_area(radius)) - packing.weighted * kWeightBits;
}

BW_FUNCTION int has_rank(Packing packing) {
    return packing.words != 3;
}

BW_FUNCTION int splits_sums(Packing packing) {
    return packing.words == 7;
}

// The room for a sum in the first word, given the bits below the count.
BW_FUNCTION int sum_bits(Packing packing, int below_count) {
    return has_rank(packing) ? below_count - 8 : below_count;
}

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

// A strip's scratch memory is rows of one 32-bit word for each column: the histograms, and then
// the notes in which a column's lanes, if there are several, gather their fullest bin and Blend.
BW_CONSTANT(kNoteRows, 1 + 8);

BW_FUNCTION int scratch_bytes(Packing packing, Brush brush, int column_lanes) {
    return (brush.levels * packing.words + (column_lanes > 1 ? kNoteRows : 0)) * packing.columns *
           4;
}

// Waits for the strip's other lanes, and shows them this lane's writes.
BW_KERNEL void strip_sync(Lane lane) {
    if (lane.count > 1)
        team_sync(lane.team);
}

// What one lane of a column sees to.
typedef struct Share {
    int first, end;
} Share;

BW_KERNEL Share share_of(Lane lane, int first, int end) {
    const Share share = {first + (end - first) * lane.index / lane.count,
                         first + (end - first) * (lane.index + 1) / lane.count};
    return share;
}

// One lane's view of its column.
typedef struct Column {
    Packing packing;
    Lane lane;
    int levels, count_shift;
    BW_LOCAL uint32_t *scratch; // The column's word in the first row.
    Share pixels;               // Of a row of the square, clipped.
    Share bins;
} Column;

BW_KERNEL BW_LOCAL uint32_t *tally_word(const Column *column, int bin, int word) {
    return column->scratch + (bin * column->packing.words + word) * column->packing.columns;
}

// Notes are zero between pixels.
BW_KERNEL BW_LOCAL uint32_t *note_word(const Column *column, int row) {
    return tally_word(column, column->levels, row);
}

// What a pixel adds to one word of its bin.
BW_KERNEL uint32_t addend(const Column *column, BinnedPixel pixel, int word) {
    const Packing packing = column->packing;
    const uint32_t one = 1U << column->count_shift;
    const int spare = packing.words > packing.colours; // The count has a word to itself.
    if (word == 0)
        return spare ? one : one | pixel.colours[0];
    if (splits_sums(packing))
        return pixel.colours[(word - 1) % 3] >> 8 * ((word - 1) / 3) & 0xff;
    return packing.words < packing.colours ? pixel.pair : pixel.colours[min_int(word - spare, 2)];
}

// Of split sums, it has the low parts.
BW_KERNEL Tally load_tally(const Column *column, int bin) {
    const Packing packing = column->packing;
    const uint32_t first = *tally_word(column, bin, 0);
    const uint32_t sum_mask = (1U << sum_bits(packing, column->count_shift)) - 1;
    Tally tally = {{first & sum_mask, 0, 0}, first >> column->count_shift};
    if (packing.words < packing.colours) {
        const uint32_t pair = *tally_word(column, bin, 1);
        tally.sums[1] = pair & 0xffff;
        tally.sums[2] = pair >> 16;
    } else {
        const int words = min_int(packing.words, 4);
        for (int word = 1; word < words; ++word)
            tally.sums[word - (words - packing.colours)] = *tally_word(column, bin, word);
    }
    return tally;
}

// `tally` is what load_tally() gives for the bin.
BW_KERNEL Blend blend_bin_in(const Column *column, Blend before, int bin, Tally tally, int weight) {
    Blend blend = before;
    if (splits_sums(column->packing))
        for (int i = 0; i < 3; ++i)
            blend.sums[i] += (uint64_t)weight * *tally_word(column, bin, 4 + i) << 8;
    return blend_in(blend, tally, (uint32_t)weight);
}

BW_KERNEL void clear_column(const Column *column) {
    const Packing packing = column->packing;
    for (int bin = column->bins.first; bin < column->bins.end; ++bin) {
        const uint32_t rank = has_rank(packing) ? (uint32_t)(kMaxLevels - 1 - bin) : 0;
        *tally_word(column, bin, 0) = rank << sum_bits(packing, column->count_shift);
        for (int word = 1; word < packing.words; ++word)
            *tally_word(column, bin, word) = 0;
    }
    if (column->lane.index == 0 && column->lane.count > 1)
        for (int row = 0; row < kNoteRows; ++row)
            *note_word(column, row) = 0;
}

BW_KERNEL void count_pixel(const Column *column, BinnedPixel pixel, int times) {
    for (int word = 0; word < column->packing.words; ++word) {
        BW_LOCAL uint32_t *tally = tally_word(column, (int)pixel.bin, word);
        const uint32_t change = (uint32_t)times * addend(column, pixel, word);
        // On a GPU an atomic is the faster even for a lone lane, since nothing waits for its
        // result.
        if (BW_IS_GPU || column->lane.count > 1)
            scratch_add(tally, change);
        else
            *tally += change;
    }
}

// One row, or two that share a loop. A sign is 1 for a row that enters the square, -1 for one that
// leaves it, and 0 for none.
typedef struct RowPair {
    int y, sign;
    int other_y, other_sign;
} RowPair;

BW_CONSTANT(kLongestRun, 4);

BW_KERNEL int load_weight(const Column *column, BinnedPicture binned, int64_t index) {
    return column->packing.weighted ? binned.weights[index] : 1;
}

// All loads come first, so that they wait together. Words wrap around, so the order of additions
// does not matter.
BW_KERNEL void count_run(const Column *column, BinnedPicture binned, RowPair rows, int64_t first,
                         int count) {
    const int apart = (rows.other_y - rows.y) * binned.width;
    BinnedPixel pixels[kLongestRun] = {{{0}}};
    BinnedPixel others[kLongestRun] = {{{0}}};
    int weights[kLongestRun] = {0};
    int other_weights[kLongestRun] = {0};
    BW_UNROLL
    for (int i = 0; i < count; ++i) {
        pixels[i] = load_binned(binned, column->packing.deep, first + i);
        others[i] = load_binned(binned, column->packing.deep, first + apart + i);
        weights[i] = load_weight(column, binned, first + i);
        other_weights[i] = load_weight(column, binned, first + apart + i);
    }
    BW_UNROLL
    for (int i = 0; i < count; ++i) {
        count_pixel(column, pixels[i], rows.sign * weights[i]);
        if (rows.other_sign)
            count_pixel(column, others[i], rows.other_sign * other_weights[i]);
    }
}

BW_KERNEL void count_rows(const Column *column, BinnedPicture binned, RowPair rows) {
    const int count = column->pixels.end - column->pixels.first;
    const int end = rows.y * binned.width + column->pixels.end;
    int index = end - count;
    if (count & 1)
        count_run(column, binned, rows, index, 1);
    index += count & 1;
    if (count & 2)
        count_run(column, binned, rows, index, 2);
    for (index += count & 2; index != end; index += kLongestRun)
        count_run(column, binned, rows, index, kLongestRun);
}

BW_KERNEL void count_row(const Column *column, BinnedPicture binned, int y, int sign) {
    const RowPair rows = {y, sign, y, 0};
    count_rows(column, binned, rows);
}

// A key has a bin's count on top, and its rank below. So the greatest is that of the fullest bin,
// and among equals of the lowest.
BW_KERNEL uint32_t key_of(const Column *column, int bin) {
    const uint32_t first = *tally_word(column, bin, 0);
    const uint32_t below_count = (1U << column->count_shift) - 1;
    return has_rank(column->packing) ? first : (first | below_count) ^ (uint32_t)bin;
}

BW_KERNEL int bin_of_key(const Column *column, uint32_t key) {
    const int shift =
        has_rank(column->packing) ? sum_bits(column->packing, column->count_shift) : 0;
    return (int)(~key >> shift & (kMaxLevels - 1));
}

BW_KERNEL uint32_t fullest_key(const Column *column) {
    uint32_t best = 0;
    for (int bin = column->bins.first; bin < column->bins.end; ++bin) {
        const uint32_t key = key_of(column, bin);
        best = key > best ? key : best;
    }
    if (column->lane.count == 1)
        return best;
    scratch_max(note_word(column, 0), best);
    strip_sync(column->lane);
    return *note_word(column, 0);
}

// Of this lane's bins. Few have a weight, and which ones differs from column to column. So they
// are marked first, and a warp then takes as many steps as its busiest thread needs.
BW_KERNEL Blend blend_bins(const Column *column, int bar) {
    // A first word above this has a count that clears the bar.
    const uint32_t least = (((uint32_t)bar / kFullSoftness + 1) << column->count_shift) - 1;
    Blend blend = {{0, 0, 0}, 0};
    for (int first = column->bins.first; first < column->bins.end; first += 32) {
        const int last = min_int(first + 32, column->bins.end) - 1;
        uint32_t marks = 0;
        for (int bin = first; bin <= last; ++bin)
            marks = 2 * marks + (*tally_word(column, bin, 0) > least);
        while (marks != 0) {
            const int mark = floor_log2(marks);
            marks ^= 1U << mark;
            const Tally tally = load_tally(column, last - mark);
            const int weight = column->packing.weighted ? weighted_bin_weight((int)tally.count, bar)
                                                        : bin_weight((int)tally.count, bar);
            blend = blend_bin_in(column, blend, last - mark, tally, weight);
        }
    }
    return blend;
}

// A total of 53 bits, or 61 if it is weighted, is noted in two halves. The low one has room for the
// carries of all the column's lanes.
BW_KERNEL int half_bits(const Column *column) {
    return column->packing.weighted ? 29 : 27;
}

BW_KERNEL void note_total(const Column *column, int which, uint64_t total) {
    const int bits = half_bits(column);
    scratch_add(note_word(column, 1 + 2 * which), (uint32_t)total & ((1U << bits) - 1));
    scratch_add(note_word(column, 2 + 2 * which), (uint32_t)(total >> bits));
}

BW_KERNEL uint64_t take_total(const Column *column, int which) {
    BW_LOCAL uint32_t *low = note_word(column, 1 + 2 * which);
    BW_LOCAL uint32_t *high = note_word(column, 2 + 2 * which);
    const uint64_t total = ((uint64_t)*high << half_bits(column)) + *low;
    *low = *high = 0;
    return total;
}

// Gives the column's first lane the sum of all parts.
BW_KERNEL Blend gather_blend(const Column *column, Blend part) {
    const Lane lane = column->lane;
    if (lane.index > 0 && part.count > 0) {
        for (int i = 0; i < column->packing.colours; ++i)
            note_total(column, i, part.sums[i]);
        note_total(column, 3, part.count);
    }
    strip_sync(lane);
    Blend sum = part;
    if (lane.index == 0 && lane.count > 1) {
        for (int i = 0; i < column->packing.colours; ++i)
            sum.sums[i] += take_total(column, i);
        sum.count += take_total(column, 3);
    }
    return sum;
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
