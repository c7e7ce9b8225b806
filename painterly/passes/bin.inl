// The body of BinPass.

BW_KERNEL uint32_t load_colour(Component colour, int x, int y) {
    return (uint32_t)load_sample(colour, x >> colour.log2_step_x, y >> colour.log2_step_y);
}

BW_KERNEL void bin_pixels(const BinPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                          int y) {
    (void)scratch;
    const Canvas *source = &pass->source;
    const int last = min_int((run + 1) * kBinRun, pass->binned.width);
    for (int x = run * kBinRun + team.lane; x < last; x += team.size) {
        BinnedPixel pixel = {{(uint32_t)load_sample(source->colours[0], x, y), 0, 0}, 0, 0};
        if (source->colour_count == 3) {
            pixel.colours[1] = load_colour(source->colours[1], x, y);
            pixel.colours[2] = load_colour(source->colours[2], x, y);
        }
        const uint32_t others = source->is_rgb ? pixel.colours[1] + pixel.colours[2] : 0;
        pixel.bin = bin_of(pass->binning, pixel.colours[0] + others);
        store_binned(pass->binned, pass->binned.deep, y * pass->binned.width + x, pixel);
        if (source->alpha.data)
            store_sample(pass->target_alpha, x, y, load_sample(source->alpha, x, y));
    }
}
