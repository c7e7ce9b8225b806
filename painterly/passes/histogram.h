// One column's histogram in scratch memory: counting rows into it, and reading its fullest bin and
// its blend. Several lanes may share the work.
#pragma once

#include "painterly/binned.h"
#include "painterly/passes/packing.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::paint)

// One of the lanes that share a column.
typedef struct Lane {
    Team team;
    int index, count; // Among those lanes.
} Lane;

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

BW_NAMESPACE_END
