// Brings a picture of any format into its binned form. Nothing reads the source's colours after
// this pass, which is what lets a picture be painted in place.
#pragma once

#include "painterly/binned.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::paint)

BW_CONSTANT(kBinBatch, 4);
BW_CONSTANT(kBinRun, kBinBatch *kMaxTeamSize);

// An item is a run of kBinRun pixels in one row.
typedef struct BinPass {
    Grid grid;
    Canvas source;
    Binning binning;
    BinnedPicture binned;
    Component target_alpha; // Gets the source's alpha.
} BinPass;

BW_KERNEL uint32_t bin_of_colours(const BinPass *pass, BinnedPixel pixel) {
    const uint32_t others = pass->source.is_rgb ? pixel.colours[1] + pixel.colours[2] : 0;
    return bin_of(pass->binning, pixel.colours[0] + others);
}

// The samples of one colour that cover row `y` of the pixels, as a component of one row.
BW_KERNEL Component row_of(const BinPass *pass, int index, int deep, int y) {
    Component row = colour_of(&pass->source, index, deep);
    row.data = component_at(row, 0, min_int(y >> row.log2_step_y, row.height - 1));
    return row;
}

BW_KERNEL BinnedPixel bin_pixel(const BinPass *pass, const Component *rows, int colour_count,
                                int x) {
    BinnedPixel pixel = {{0, 0, 0}, 0, 0};
    BW_UNROLL
    for (int i = 0; i < colour_count; ++i)
        pixel.colours[i] = (uint32_t)load_sample(rows[i], x >> rows[i].log2_step_x, 0);
    pixel.bin = bin_of_colours(pass, pixel);
    return pixel;
}

// A lane loads several pixels before it stores any, so that those loads wait together.
BW_KERNEL void bin_run(const BinPass *pass, int deep, int colour_count, Team team, int run, int y) {
    const int last = min_int((run + 1) * kBinRun, pass->binned.width) - 1;
    Component rows[3];
    BW_UNROLL
    for (int i = 0; i < colour_count; ++i)
        rows[i] = row_of(pass, i, deep, y);
    for (int first = run * kBinRun + team.lane; first <= last; first += kBinBatch * team.size) {
        BinnedPixel pixels[kBinBatch];
        BW_UNROLL
        for (int i = 0; i < kBinBatch; ++i)
            pixels[i] = bin_pixel(pass, rows, colour_count, min_int(first + i * team.size, last));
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
    const int alpha = load_sample(source->opacity.alpha, x, y);
    const int chroma_alpha = shared_alpha(&source->opacity, &source->colours[1], x, y);
    BinnedPixel pixel = load_binned(pass->binned, pass->binned.deep, index);
    BW_UNROLL
    for (int i = 0; i < 3; ++i)
        if (i < source->colour_count)
            pixel.colours[i] = (uint32_t)unpremultiply(&source->opacity, i, (int)pixel.colours[i],
                                                       i == 0 ? alpha : chroma_alpha);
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

BW_PASS(BinPass, bin_pixels, 32, NoScratch)

BW_NAMESPACE_END
