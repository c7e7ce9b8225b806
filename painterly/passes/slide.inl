// The body of SlidePass. A back end supplies two primitives:
//
//     crew_sync(member)         waits for the strip's other threads, and shows them its writes
//     scratch_add(word, value)  adds to a word that other threads may be adding to

// One thread's view of its column.
typedef struct Column {
    Packing packing;
    Member member;
    int levels, count_shift;
    BW_LOCAL uint32_t *scratch; // The column's word in the first row.
    int first_x, last_x;        // The square's, clipped.
} Column;

BW_KERNEL BW_LOCAL uint32_t *tally_word(const Column *column, int bin, int word) {
    return column->scratch + (bin * column->packing.words + word) * column->packing.columns;
}

BW_KERNEL BW_LOCAL uint32_t *note_word(const Column *column, int member, int row) {
    return tally_word(column, column->levels, row * column->member.crew + member);
}

// What a pixel adds to one word of its bin.
BW_KERNEL uint32_t addend(const Column *column, BinnedPixel pixel, int word) {
    const Packing packing = column->packing;
    const uint32_t one = 1U << column->count_shift;
    if (packing.words > packing.colours)
        return word == 0 ? one : pixel.colours[word - 1];
    if (word == 0)
        return one | pixel.colours[0];
    return packing.words == 2 ? pixel.colours[2] << 16 | pixel.colours[1] : pixel.colours[word];
}

BW_KERNEL Tally load_tally(const Column *column, int bin) {
    const Packing packing = column->packing;
    const uint32_t first = *tally_word(column, bin, 0);
    Tally tally = {{first & ((1U << column->count_shift) - 1), 0, 0}, first >> column->count_shift};
    if (packing.words < packing.colours) {
        const uint32_t pair = *tally_word(column, bin, 1);
        tally.sums[1] = pair & 0xffff;
        tally.sums[2] = pair >> 16;
    } else {
        for (int word = 1; word < packing.words; ++word)
            tally.sums[word - (packing.words - packing.colours)] = *tally_word(column, bin, word);
    }
    return tally;
}

// `sign` is 1 or -1. Words wrap around, so the order of additions does not matter.
BW_KERNEL void count_row(const Column *column, BinnedPicture binned, int y, int sign) {
    const int last = y * binned.width + column->last_x;
    for (int index = y * binned.width + column->first_x + column->member.index; index <= last;
         index += column->member.crew) {
        const BinnedPixel pixel = load_binned(binned, column->packing.deep, index);
        for (int word = 0; word < column->packing.words; ++word)
            scratch_add(tally_word(column, (int)pixel.bin, word),
                        (uint32_t)sign * addend(column, pixel, word));
    }
}

// The greatest key is that of the fullest bin, and among equals of the lowest.
BW_KERNEL uint32_t fullest_key(const Column *column) {
    const Member member = column->member;
    const uint32_t below_count = (1U << column->count_shift) - 1;
    uint32_t best = 0;
    for (int bin = member.index; bin < column->levels; bin += member.crew) {
        const uint32_t key = (*tally_word(column, bin, 0) | below_count) ^ (uint32_t)bin;
        best = key > best ? key : best;
    }
    if (member.crew == 1)
        return best;
    *note_word(column, member.index, 0) = best;
    crew_sync(member);
    for (int other = 0; other < member.crew; ++other) {
        const uint32_t key = *note_word(column, other, 0);
        best = key > best ? key : best;
    }
    return best;
}

BW_KERNEL void note_total(const Column *column, int which, uint64_t total) {
    *note_word(column, column->member.index, 1 + 2 * which) = (uint32_t)total;
    *note_word(column, column->member.index, 2 + 2 * which) = (uint32_t)(total >> 32);
}

BW_KERNEL uint64_t noted_total(const Column *column, int member, int which) {
    return (uint64_t)*note_word(column, member, 2 + 2 * which) << 32 |
           *note_word(column, member, 1 + 2 * which);
}

// The whole blend for the crew's first member. The others get only their part.
BW_KERNEL Blend blend_bins(const Column *column, int bar) {
    const Member member = column->member;
    // A first word above this has a count that clears the bar.
    const uint32_t least = (((uint32_t)bar / kFullSoftness + 1) << column->count_shift) - 1;
    Blend blend = {{0, 0, 0}, 0};
    for (int bin = member.index; bin < column->levels; bin += member.crew) {
        if (*tally_word(column, bin, 0) > least) {
            const Tally tally = load_tally(column, bin);
            blend = blend_in(blend, tally, (uint32_t)bin_weight((int)tally.count, bar));
        }
    }
    if (member.index > 0) {
        for (int i = 0; i < 3; ++i)
            note_total(column, i, blend.sums[i]);
        note_total(column, 3, blend.count);
    }
    crew_sync(member);
    for (int other = 1; member.index == 0 && other < member.crew; ++other) {
        for (int i = 0; i < 3; ++i)
            blend.sums[i] += noted_total(column, other, i);
        blend.count += noted_total(column, other, 3);
    }
    return blend;
}

BW_KERNEL void store_pixel(const Canvas *target, int x, int y, Blend blend) {
    store_sample(target->colours[0], x, y, rounded_mean(blend.sums[0], blend.count));
    if (target->colour_count == 3) {
        store_mean(target->colours[1], x, y, blend.sums[1], blend.count);
        store_mean(target->colours[2], x, y, blend.sums[2], blend.count);
    }
}

// Reads the histogram, and returns once the whole crew is done with it.
BW_KERNEL void paint_pixel(const SlidePass *pass, const Column *column, int x, int y) {
    const int stores = column->member.index == 0 && x < pass->binned.width;
    const uint32_t key = fullest_key(column);
    if (pass->brush.softness > 0) {
        const int bar = blend_bar(pass->brush.softness, (int)(key >> column->count_shift));
        const Blend blend = blend_bins(column, bar);
        if (stores)
            store_pixel(&pass->target, x, y, blend);
    } else {
        const Tally tally = load_tally(column, (int)(~key & (kMaxLevels - 1)));
        crew_sync(column->member);
        if (stores)
            store_pixel(&pass->target, x, y, blend_of(tally));
    }
}

// Columns past the picture's right edge go through the motions, for the sake of crew_sync().
BW_KERNEL void slide_strip(const SlidePass *pass, Packing packing, Member member,
                           BW_LOCAL uint32_t *scratch, int strip_x, int strip_y) {
    const BinnedPicture binned = pass->binned;
    const int radius = pass->brush.radius;
    const int x = strip_x * packing.columns + member.column;
    const Column column = {packing,
                           member,
                           pass->brush.levels,
                           count_shift(radius),
                           scratch + member.column,
                           max_int(x - radius, 0),
                           min_int(x + radius, binned.width - 1)};
    for (int word = member.index; word < column.levels * packing.words; word += member.crew)
        *tally_word(&column, 0, word) = 0;
    crew_sync(member);

    const int top = strip_y * pass->strip_rows;
    for (int y = max_int(top - radius, 0); y < min_int(top + radius, binned.height); ++y)
        count_row(&column, binned, y, 1);
    for (int y = top; y < min_int(top + pass->strip_rows, binned.height); ++y) {
        if (y + radius < binned.height)
            count_row(&column, binned, y + radius, 1);
        if (y > top && y > radius)
            count_row(&column, binned, y - radius - 1, -1);
        crew_sync(member);
        paint_pixel(pass, &column, x, y);
    }
}
