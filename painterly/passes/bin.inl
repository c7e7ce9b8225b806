// The body of BinPass.

BW_KERNEL BinnedPixel bin_pixel(const BinPass *pass, int deep, int colour_count, int x, int y) {
    BinnedPixel pixel = {{0, 0, 0}, 0, 0};
    BW_UNROLL
    for (int i = 0; i < colour_count; ++i) {
        const Component colour = colour_of(&pass->source, i, deep);
        pixel.colours[i] =
            (uint32_t)load_sample(colour, x >> colour.log2_step_x, y >> colour.log2_step_y);
    }
    const uint32_t others = pass->source.is_rgb ? pixel.colours[1] + pixel.colours[2] : 0;
    pixel.bin = bin_of(pass->binning, pixel.colours[0] + others);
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

// Each call is compiled for its constants.
BW_KERNEL void bin_pixels(const BinPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                          int y) {
    (void)scratch;
    if (pass->source.colour_count == 1)
        bin_run(pass, pass->binned.deep, 1, team, run, y);
    else if (pass->binned.deep)
        bin_run(pass, 1, 3, team, run, y);
    else
        bin_run(pass, 0, 3, team, run, y);
}
