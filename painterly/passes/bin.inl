// The body of BinPass.

BW_KERNEL uint32_t bin_of_colours(const BinPass *pass, BinnedPixel pixel) {
    const uint32_t others = pass->source.is_rgb ? pixel.colours[1] + pixel.colours[2] : 0;
    return bin_of(pass->binning, pixel.colours[0] + others);
}

BW_KERNEL BinnedPixel bin_pixel(const BinPass *pass, int deep, int colour_count, int x, int y) {
    BinnedPixel pixel = {{0, 0, 0}, 0, 0};
    BW_UNROLL
    for (int i = 0; i < colour_count; ++i) {
        const Component colour = colour_of(&pass->source, i, deep);
        const int row = min_int(y >> colour.log2_step_y, colour.height - 1);
        pixel.colours[i] = (uint32_t)load_sample(colour, x >> colour.log2_step_x, row);
    }
    pixel.bin = bin_of_colours(pass, pixel);
    return pixel;
}

// A lane loads several pixels before it stores any, so that those loads wait together.
BW_KERNEL void bin_run(const BinPass *pass, int deep, int colour_count, Team team, int run, int y) {
    const int last = min_int((run + 1) * kBinRun, pass->binned.width) - 1;
    for (int first = run * kBinRun + team.lane; first <= last; first += kBinBatch * team.size) {
        BinnedPixel pixels[kBinBatch];
        BW_UNROLL
        for (int i = 0; i < kBinBatch; ++i)
            pixels[i] =
                bin_pixel(pass, deep, colour_count, min_int(first + i * team.size, last), y);
        BW_UNROLL
        for (int i = 0; i < kBinBatch; ++i)
            if (first + i * team.size <= last)
                store_binned(pass->binned, deep, y * pass->binned.width + first + i * team.size,
                             pixels[i]);
    }
    for (int x = run * kBinRun + team.lane; pass->source.alpha.data && x <= last; x += team.size)
        store_sample(pass->target_alpha, x, y, load_sample(pass->source.alpha, x, y));
}

BW_KERNEL void unpremultiply_pixel(const BinPass *pass, int x, int y) {
    const Canvas *source = &pass->source;
    const int index = y * pass->binned.width + x;
    BinnedPixel pixel = load_binned(pass->binned, pass->binned.deep, index);
    BW_UNROLL
    for (int i = 0; i < 3; ++i)
        if (i < source->colour_count)
            pixel.colours[i] = (uint32_t)unpremultiply(&source->opacity, source->colours[i], i, x,
                                                       y, (int)pixel.colours[i]);
    pixel.bin = bin_of_colours(pass, pixel);
    store_binned(pass->binned, pass->binned.deep, index, pixel);
}

// A lane takes the pixels that it has binned itself.
BW_KERNEL void weigh_run(const BinPass *pass, Team team, int run, int y) {
    const BinnedPicture binned = pass->binned;
    const Canvas *source = &pass->source;
    const int shares_samples = source->colours[1].log2_step_x + source->colours[1].log2_step_y > 0;
    const int end = min_int((run + 1) * kBinRun, binned.width);
    int least = kOpaqueWeight;
    for (int x = run * kBinRun + team.lane; x < end; x += team.size) {
        const int weight = weight_at(&source->opacity, x, y);
        binned.weights[y * binned.width + x] = (uint16_t)weight;
        least = min_int(least, weight);
        if (source->opacity.is_premultiplied && (weight < kOpaqueWeight || shares_samples))
            unpremultiply_pixel(pass, x, y);
    }
    if (least < kOpaqueWeight && binned.needs_weights && !*binned.needs_weights)
        *binned.needs_weights = 1;
}

// Each call of bin_run() is compiled for its constants.
BW_KERNEL void bin_pixels(const BinPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                          int y) {
    (void)scratch;
    if (pass->source.colour_count == 1)
        bin_run(pass, pass->binned.deep, 1, team, run, y);
    else if (pass->binned.deep)
        bin_run(pass, 1, 3, team, run, y);
    else
        bin_run(pass, 0, 3, team, run, y);
    if (pass->binned.weights)
        weigh_run(pass, team, run, y);
}
