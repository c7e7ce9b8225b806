// The reconstruction kernel turns blocks into a tile of pixels, without device memory in between.
// First each thread fetches, dequantises and inverse-transforms a block in its registers, and puts
// the samples in scratch memory. Then each thread upsamples, converts and stores runs of pixels.
#pragma once

#include "jpeg_gpu/device/steps.hpp"
#include "jpeg_gpu/device/store.hpp"

namespace bw::jpeg::device {

// In pixels, `right` and `bottom` excluded.
struct Tile {
    int left, top, right, bottom;
};

// The blocks of one component that a tile is made from.
struct Window {
    static constexpr int kPitch = kTileWidth + 8; // A column's samples fall in different banks.

    int left, top, columns, rows;
    int origin; // The index that the component's sample (0, 0) would have in `samples`.

    [[nodiscard]] BW_KERNEL int index_of(int x, int y) const { return origin + y * kPitch + x; }
};

struct TileScratch {
    View view;
    Window windows[kMaxComponents];
    alignas(8) uint8_t samples[3 * kTileHeight * Window::kPitch];
};

// Along one direction, finds the blocks that pixels `begin` to `end` need of a component.
BW_KERNEL void cover(int begin, int end, int ratio, bool smooth, int samples, int &first_block,
                     int &blocks) {
    first_block = max_int(begin / ratio - smooth, 0) / kBlockSide;
    blocks = min_int((end - 1) / ratio + smooth, samples - 1) / kBlockSide + 1 - first_block;
}

BW_KERNEL void place_windows(Team team, const Tile &tile, TileScratch &scratch) {
    const View &view = scratch.view;
    for_each(team, view.component_count, [&](int component) {
        const ViewComponent &own = view.components[component];
        const Upsampling &up = own.upsampling;
        Window &window = scratch.windows[component];
        cover(tile.left, tile.right, up.ratio_x, up.smooth_x, own.width, window.left,
              window.columns);
        cover(tile.top, tile.bottom, up.ratio_y, up.smooth_y, own.height, window.top, window.rows);
        window.origin = (component * tile_height(view) - window.top * kBlockSide) * Window::kPitch -
                        window.left * kBlockSide;
    });
}

BW_KERNEL void store_samples(const int (&block)[kBlockSize], uint8_t *samples) {
    BW_UNROLL
    for (int row = 0; row < kBlockSide; ++row) {
        const int *line = block + row * kBlockSide;
        store_as(samples + row * Window::kPitch,
                 Words<2>{{pack_bytes(line[0], line[1], line[2], line[3]),
                           pack_bytes(line[4], line[5], line[6], line[7])}});
    }
}

template <class Fetch>
BW_KERNEL void fill_windows(Team team, const Fetch &fetch, TileScratch &scratch) {
    const auto blocks_in = [&](int component) {
        return scratch.windows[component].columns * scratch.windows[component].rows;
    };
    int blocks = 0;
    for (int component = 0; component < scratch.view.component_count; ++component)
        blocks += blocks_in(component);

    for_each(team, blocks, [&](int item) {
        int component = 0;
        int rank = item;
        for (; rank >= blocks_in(component); ++component)
            rank -= blocks_in(component);
        const ViewComponent &own = scratch.view.components[component];
        const Window &window = scratch.windows[component];
        const int x = window.left + rank % window.columns;
        const int y = window.top + rank / window.columns;
        const int first_sample = window.index_of(x * kBlockSide, y * kBlockSide);

        int block[kBlockSize];
        fetch(own.index, own.order.index_of(x, y), item % kLanes, block);
        inverse_dct(block, own.quantisers);
        store_samples(block, scratch.samples + first_sample);
    });
}

using SampleRun = int[kRunLength];

BW_KERNEL void load_run(const uint8_t *samples, SampleRun &run) {
    const auto words = load_as<Words<2>>(samples);
    BW_UNROLL
    for (int i = 0; i < kRunLength; ++i)
        run[i] = byte_of(words.at[i / 4], i % 4);
}

// libjpeg-turbo's fancy upsampling: h2v1, or h2v2 with kVertical.
template <bool kVertical>
BW_KERNEL void smooth_across(const uint8_t *samples, const Window &window, const ViewComponent &own,
                             int x, int y, SampleRun &run) {
    const int near_row = window.index_of(0, kVertical ? y / 2 : y);
    const int far_row = window.index_of(0, far_sample(y, own.height));
    int columns[kRunLength / 2 + 2]; // With one more on either side.
    BW_UNROLL
    for (int i = 0; i < kRunLength / 2 + 2; ++i) {
        const int column = i == 0 ? max_int(x / 2 - 1, 0) : min_int(x / 2 - 1 + i, own.width - 1);
        columns[i] = samples[near_row + column];
        if (kVertical)
            columns[i] = three_to_one(columns[i], samples[far_row + column]);
    }
    BW_UNROLL
    for (int i = 0; i < kRunLength; ++i) {
        const int sum = three_to_one(columns[1 + i / 2], columns[i / 2 + i % 2 * 2]);
        run[i] = kVertical ? round_smoothed_twice(sum, i) : round_smoothed(sum, i);
    }
}

// A component's values at the run of pixels that begins at (x, y).
BW_KERNEL void upsample(const TileScratch &scratch, int component, int x, int y, SampleRun &run) {
    const uint8_t *samples = scratch.samples;
    const ViewComponent &own = scratch.view.components[component];
    const Window &window = scratch.windows[component];
    const Upsampling up = own.upsampling;
    if (up.smooth_x && up.smooth_y) {
        smooth_across<true>(samples, window, own, x, y, run);
    } else if (up.smooth_x) {
        smooth_across<false>(samples, window, own, x, y, run);
    } else if (up.smooth_y) {
        SampleRun far;
        load_run(samples + window.index_of(x, y / 2), run);
        load_run(samples + window.index_of(x, far_sample(y, own.height)), far);
        BW_UNROLL
        for (int i = 0; i < kRunLength; ++i)
            run[i] = round_smoothed(three_to_one(run[i], far[i]), y);
    } else if (up.ratio_x == 1 && up.ratio_y == 1) {
        load_run(samples + window.index_of(x, y), run);
    } else {
        const int row = window.index_of(0, y / up.ratio_y);
        BW_UNROLL
        for (int i = 0; i < kRunLength; ++i)
            run[i] = samples[row + min_int((x + i) / up.ratio_x, own.width - 1)];
    }
}

template <Colour kColour>
BW_KERNEL void convert_runs(Team team, const Tile &tile, const TileScratch &scratch) {
    constexpr int kComponents = kColour == kGray ? 1 : kColour == kCmyk || kColour == kYcck ? 4 : 3;
    constexpr int kRunsAcross = kTileWidth / kRunLength;
    const Surface &surface = scratch.view.surface;
    for_each(team, kRunsAcross * kTileHeight, [&](unsigned item) {
        // Neighbouring threads store to neighbouring addresses.
        const int x =
            tile.left + kRunLength * (surface.transposed ? item / kTileHeight : item % kRunsAcross);
        const int y = tile.top + (surface.transposed ? item % kTileHeight : item / kRunsAcross);
        if (x >= tile.right || y >= tile.bottom)
            return;

        SampleRun runs[kMaxComponents] = {};
        BW_UNROLL
        for (int component = 0; component < kComponents; ++component)
            upsample(scratch, component, x, y, runs[component]);
        PixelRun pixels;
        BW_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            const Rgb rgb = rgb_of(kColour, runs[0][i], runs[1][i], runs[2][i], runs[3][i]);
            // Gray from YCbCr comes here as kGray.
            const bool needs_luma =
                kColour != kGray && kColour != kYcbcr && surface.channel_count == 1;
            pixels[i] = needs_luma ? luma_of(rgb) : pack_bytes(rgb.r, rgb.g, rgb.b, 255);
        }
        store_run(surface, x, y, pixels, tile.right - x);
    });
}

// Tiles count in raster order. fetch(component, index, thread, block) fills `block` with the
// coefficients of block `index`, as that component's BlockOrder counts them.
template <class Fetch>
BW_KERNEL void reconstruct_tile(Team team, const View &source, int index, const Fetch &fetch,
                                TileScratch &scratch) {
    copy(team, &scratch.view, &source, sizeof(View));
    const View &view = scratch.view;
    const int left = index % tiles_across(view) * kTileWidth;
    const int top = view.top + index / tiles_across(view) * tile_height(view);
    const Tile tile{left, top, min_int(left + kTileWidth, view.width),
                    min_int(top + tile_height(view), view.bottom)};

    place_windows(team, tile, scratch);
    fill_windows(team, fetch, scratch);
    switch (view.colour) {
    case kGray:
        return convert_runs<kGray>(team, tile, scratch);
    case kYcbcr:
        return convert_runs<kYcbcr>(team, tile, scratch);
    case kRgb:
        return convert_runs<kRgb>(team, tile, scratch);
    case kCmyk:
        return convert_runs<kCmyk>(team, tile, scratch);
    case kYcck:
        return convert_runs<kYcck>(team, tile, scratch);
    }
}

} // namespace bw::jpeg::device
