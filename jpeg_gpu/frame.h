// The shape of a JPEG frame, and where its coefficients lie in memory.
//
// Coefficients are quantised int16_t, 64 to a block in natural (row-major) order, with DC
// prediction undone. Blocks lie as an interleaved scan codes them, whatever the file's scans: MCU
// by MCU in raster order, and in an MCU component by component, each in raster order. So a run of
// MCU rows is one run of memory.
#ifndef BLOCKWARP_JPEG_GPU_FRAME_H
#define BLOCKWARP_JPEG_GPU_FRAME_H

#include "base/portable.h"

BW_NAMESPACE_BEGIN(bw::jpeg)

BW_CONSTANT(kBlockSide, 8);
BW_CONSTANT(kBlockSize, 64);
BW_CONSTANT(kMaxComponents, 4);
BW_CONSTANT(kMaxSampling, 4);
BW_CONSTANT(kMaxBlocksInScanMcu, 10);

// In the order of bw_jpeg_colour.
typedef enum Colour { kGray, kYcbcr, kRgb, kCmyk, kYcck } Colour;

typedef struct FrameComponent {
    int blocks_x, blocks_y;          // In an MCU: the sampling factors, or 1 for a lone component.
    int first_block;                 // Its place in an MCU.
    int width, height;               // In samples, without padding.
    uint16_t quantisers[kBlockSize]; // In natural order.
} FrameComponent;

typedef struct Frame {
    int width, height;
    Colour colour;
    int component_count;            // 1, 3 or 4.
    int max_blocks_x, max_blocks_y; // Whole multiples of each component's.
    int mcus_x, mcus_y;
    int blocks_per_mcu; // Above kMaxBlocksInScanMcu only in a file of several scans.
    FrameComponent components[kMaxComponents];
} Frame;

// In pixels.
BW_FUNCTION int mcu_height(const Frame *frame) {
    return frame->max_blocks_y * kBlockSide;
}

BW_FUNCTION int64_t coefficients_per_mcu_row(const Frame *frame) {
    return (int64_t)frame->mcus_x * frame->blocks_per_mcu * kBlockSize;
}

BW_NAMESPACE_END

#endif
