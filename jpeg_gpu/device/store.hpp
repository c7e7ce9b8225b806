// Stores a run of pixels on a surface.
#pragma once

#include "jpeg_gpu/device/view.hpp"
#include "jpeg_gpu/device/words.hpp"

namespace bw::jpeg::device {

// A thread makes a run of this many adjacent pixels of a row of the file.
constexpr int kRunLength = 8;

// Byte i of a pixel belongs in channel i.
using PixelRun = uint32_t[kRunLength];

BW_KERNEL void store_scattered(const Surface &surface, int x, int y, const PixelRun &pixels,
                               int count) {
    for (int channel = 0; channel < surface.channel_count; ++channel) {
        const Component plane = surface.channels[channel];
        BW_UNROLL
        for (int i = 0; i < kRunLength; ++i)
            if (i < count)
                *component_at(plane, x + i, y) = byte_of(pixels[i], channel);
    }
}

// Here and in store_packed(), pixels are in address order, and `x` is the first one's column.
BW_KERNEL void store_planar(const Surface &surface, int x, int y, const PixelRun &pixels) {
    for (int channel = 0; channel < surface.channel_count; ++channel) {
        const uint32_t pair = selector(0, 4) + selector(1, 1) * channel;
        uint32_t words[kRunLength / 4];
        BW_UNROLL
        for (int i = 0; i < kRunLength; i += 4)
            words[i / 4] =
                pick_bytes(pick_bytes(pixels[i], pixels[i + 1], pair),
                           pick_bytes(pixels[i + 2], pixels[i + 3], pair), selector(0, 1, 4, 5));
        store_unaligned(component_at(surface.channels[channel], x, y), words);
    }
}

BW_KERNEL void store_packed(const Surface &surface, int x, int y, const PixelRun &pixels) {
    uint8_t *to = component_at(surface.channels[surface.first_channel], x, y);
    PixelRun ordered;
    BW_UNROLL
    for (int i = 0; i < kRunLength; ++i)
        ordered[i] = pick_bytes(pixels[i], 0, surface.byte_order);
    if (surface.layout == Surface::Layout::packed4) {
        store_unaligned(to, ordered);
        return;
    }
    uint32_t words[kRunLength / 4 * 3];
    BW_UNROLL
    for (int i = 0; i < kRunLength; i += 4) {
        words[i / 4 * 3] = pick_bytes(ordered[i], ordered[i + 1], selector(0, 1, 2, 4));
        words[i / 4 * 3 + 1] = pick_bytes(ordered[i + 1], ordered[i + 2], selector(1, 2, 4, 5));
        words[i / 4 * 3 + 2] = pick_bytes(ordered[i + 2], ordered[i + 3], selector(2, 4, 5, 6));
    }
    store_unaligned(to, words);
}

// Stores the first `count` pixels, from column `x` of row `y` on. It may reorder them.
BW_KERNEL void store_run(const Surface &surface, int x, int y, PixelRun &pixels, int count) {
    if (count < kRunLength || surface.layout == Surface::Layout::scattered) {
        store_scattered(surface, x, y, pixels, count);
        return;
    }
    if (surface.mirrored) {
        x += kRunLength - 1;
        BW_UNROLL
        for (int i = 0; i < kRunLength / 2; ++i) {
            const uint32_t left = pixels[i];
            pixels[i] = pixels[kRunLength - 1 - i];
            pixels[kRunLength - 1 - i] = left;
        }
    }
    if (surface.layout == Surface::Layout::planar)
        store_planar(surface, x, y, pixels);
    else
        store_packed(surface, x, y, pixels);
}

} // namespace bw::jpeg::device
