// What the reconstruction kernel is told: which samples of a frame to make, and where they go.
#pragma once

#include "jpeg_gpu/arithmetic.h"
#include "jpeg_gpu/block_order.hpp"
#include "jpeg_gpu/target.h"

#include <vector>

namespace bw::jpeg::device {

// A team makes a tile of pixels. In 4:2:0 that takes 128 blocks of luma and, with the ring that
// smoothing needs, 120 of chroma: just under one for each thread.
constexpr int kTileWidth = 128;
constexpr int kTileHeight = 64;

// A target, classified by how wide its stores can be.
struct Surface {
    enum class Layout {
        packed3,   // Pixels of three bytes are adjacent along a row of the file.
        packed4,   // The same with four bytes.
        planar,    // Each channel's samples are adjacent along a row of the file.
        scattered, // Anything else.
    };
    Layout layout;
    bool mirrored;   // Addresses fall as x rises.
    bool transposed; // Neighbours in memory are neighbours in a column of the file.
    int channel_count;
    Component channels[4]; // Gray; or red, green, blue and perhaps alpha.
    int first_channel;     // The channel at a packed pixel's lowest address.
    uint32_t byte_order;   // The selector() that puts a pixel's channels in address order.
};

struct ViewComponent {
    alignas(16) uint16_t quantisers[kBlockSize];
    int index;         // In the frame.
    int width, height; // In samples.
    Upsampling upsampling;
    BlockOrder order;
};

// The components that an output needs, as a picture of their own.
struct View {
    ViewComponent components[kMaxComponents];
    int component_count;
    Colour colour;
    int width, top, bottom; // The rows wanted, in pixels, `bottom` excluded.
    Surface surface;
};

// Half with four components, so that a team needs room for only three planes of a full tile.
BW_FUNCTION int tile_height(const View &view) {
    return view.component_count > 3 ? kTileHeight / 2 : kTileHeight;
}

BW_FUNCTION int tiles_across(const View &view) {
    return divide_up(view.width, kTileWidth);
}

inline int tile_count(const View &view) {
    return tiles_across(view) * divide_up(view.bottom - view.top, tile_height(view));
}

// The views that fill MCU rows [first_row, last_row) of a target: one view, or one for each
// component if the target takes the file's own planes. Their blocks are in the frame's order.
std::vector<View> views_of(const Frame &frame, const Target &target, int first_row, int last_row);

} // namespace bw::jpeg::device
