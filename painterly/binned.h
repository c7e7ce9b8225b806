// The one form of a picture that the fast back ends paint from.
#pragma once

#include "painterly/brush.h"

BW_NAMESPACE_BEGIN(bw::paint)

typedef struct BinnedPixel {
    uint32_t colours[3];
    uint32_t bin;
    uint32_t pair; // Of an 8-bit pixel that was loaded: colours[2] << 16 | colours[1].
} BinnedPixel;

// Rows without gaps. A pixel is its three colours and its bin, lowest first, in four bytes; or in
// four 16-bit words if the picture is `deep`, with more than 8 bits.
typedef struct BinnedPicture {
    BW_GLOBAL void *data;
    int width, height;
    int deep;
    // Each pixel's weight, or null for a picture that is known to be opaque. With weights, colours
    // are never premultiplied.
    BW_GLOBAL uint16_t *weights;
    // On a GPU, with weights: 0 until the pass finds a pixel that is not opaque. The kernels for
    // both cases follow it, and the one that is not wanted returns at once.
    BW_GLOBAL uint32_t *needs_weights;
} BinnedPicture;

BW_CONSTANT(kNoByte, 4);

// Two bytes of a word, one in each half. That is one instruction, which CUDA's compiler misses.
BW_FUNCTION uint32_t pick_bytes(uint32_t word, int low, int high) {
#ifdef __CUDA_ARCH__
    return __byte_perm(word, 0, kNoByte << 12 | high << 8 | kNoByte << 4 | low);
#else
    return (high == kNoByte ? 0 : word >> 8 * high & 0xff) << 16 | (word >> 8 * low & 0xff);
#endif
}

// `deep` is the picture's own, given apart so that it can be a constant.
BW_FUNCTION BinnedPixel load_binned(BinnedPicture picture, int deep, int64_t index) {
    if (deep) {
        const uint64_t all = ((BW_GLOBAL const uint64_t *)picture.data)[index];
        const uint32_t low = (uint32_t)all;
        const uint32_t high = (uint32_t)(all >> 32);
        const BinnedPixel pixel = {{low & 0xffff, low >> 16, high & 0xffff}, high >> 16, 0};
        return pixel;
    }
    const uint32_t all = ((BW_GLOBAL const uint32_t *)picture.data)[index];
    const BinnedPixel pixel = {
        {all & 0xff, pick_bytes(all, 1, kNoByte), pick_bytes(all, 2, kNoByte)},
        pick_bytes(all, 3, kNoByte),
        pick_bytes(all, 1, 2)};
    return pixel;
}

BW_FUNCTION void store_binned(BinnedPicture picture, int deep, int64_t index, BinnedPixel pixel) {
    const int bits = deep ? 16 : 8;
    const uint32_t low = pixel.colours[0] | pixel.colours[1] << bits;
    const uint32_t high = pixel.colours[2] | pixel.bin << bits;
    if (deep)
        ((BW_GLOBAL uint64_t *)picture.data)[index] = (uint64_t)high << 32 | low;
    else
        ((BW_GLOBAL uint32_t *)picture.data)[index] = high << 16 | low;
}

BW_NAMESPACE_END
