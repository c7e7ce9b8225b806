// What the reconstruction kernel is told: which samples of a frame to make, and where they go.
#pragma once

#include "jpeg_gpu/arithmetic.h"
#include "jpeg_gpu/block_order.hpp"
#include "jpeg_gpu/target.h"

#include <vector>

namespace bw::jpeg::device {

// A crew makes a tile of pixels. In 4:2:0 that takes 128 blocks of luma and, with the ring that
// smoothing needs, 120 of chroma: just under one for each thread.
constexpr int kTileWidth = 128;
constexpr int kTileHeight = 64;

// A target, sorted by how wide its stores can be.
struct Surface {
    enum class Layout {
        packed3,   // Whole pixels of three bytes follow one another along a row of the file.
        packed4,   // Or of four.
        planar,    // The samples of each channel do.
        scattered, // Anything else.
    };
    Layout layout;
    bool mirrored; // Addresses fall as x rises.
    bool turned;   // Neighbours in memory are neighbours in a column of the file.
    int channel_count;
    Component channels[4]; // Gray; or red, green, blue and perhaps alpha.
    int first_channel;     // In a packed pixel...
    uint32_t byte_order;   // ...and for pick_bytes(), the channel of each of its bytes.
};

struct ViewComponent {
    alignas(16) uint16_t quantisers[kBlockSize];
    int index;         // In the frame.
    int width, height; // In samples.
    Upsampling upsampling;
    BlockOrder order;
};

// The components that are needed, as a picture of their own.
struct View {
    ViewComponent components[kMaxComponents];
    int component_count;
    Colour colour;
    int width, top, bottom; // The rows wanted, in pixels, `bottom` excluded.
    Surface surface;
};

// So that a crew needs room for the samples of only three whole tiles.
BW_FUNCTION int tile_height(const View &view) {
    return view.component_count > 3 ? kTileHeight / 2 : kTileHeight;
}

BW_FUNCTION int tiles_across(const View &view) {
    return divide_up(view.width, kTileWidth);
}

inline int tile_count(const View &view) {
    return tiles_across(view) * divide_up(view.bottom - view.top, tile_height(view));
}

// The views that fill MCU rows `first_row` to `last_row` of a target, the last excluded: one, or
// one for each of the file's own planes. Their blocks are in the frame's order.
std::vector<View> views_of(const Frame &frame, const Target &target, int first_row, int last_row);

} // namespace bw::jpeg::device
