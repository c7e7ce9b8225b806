// What libjpeg-turbo computes for a block and for a pixel: the accurate integer inverse DCT, smooth
// upsampling and colour conversion.
//
// libjpeg-turbo's SIMD forms overflow in different ways on coefficients that no encoder would
// write. This follows the form for x86, whose vectors hold 16-bit values and 32-bit products.
#ifndef BLOCKWARP_JPEG_GPU_ARITHMETIC_H
#define BLOCKWARP_JPEG_GPU_ARITHMETIC_H

#include "jpeg_gpu/frame.h"

BW_NAMESPACE_BEGIN(bw::jpeg)

// The inverse DCT ---------------------------------------------------------------------------------

// The factors of Loeffler, Ligtenberg and Moschytz, in 13 bits, each named after its value.
BW_CONSTANT(kIdctBits, 13);
BW_CONSTANT(kFix0298, 2446);
BW_CONSTANT(kFix0390, 3196);
BW_CONSTANT(kFix0541, 4433);
BW_CONSTANT(kFix0765, 6270);
BW_CONSTANT(kFix0899, 7373);
BW_CONSTANT(kFix1175, 9633);
BW_CONSTANT(kFix1501, 12299);
BW_CONSTANT(kFix1847, 15137);
BW_CONSTANT(kFix1961, 16069);
BW_CONSTANT(kFix2053, 16819);
BW_CONSTANT(kFix2562, 20995);
BW_CONSTANT(kFix3072, 25172);

// Columns come first, and keep two bits of fraction for the rows.
BW_CONSTANT(kColumnShift, 11);
BW_CONSTANT(kRowShift, 18);

BW_FUNCTION int wrap_int16(int value) {
    return (int16_t)value;
}

// Unsigned, since sums of these wrap.
BW_FUNCTION uint32_t weigh_pair(int a, int weight_a, int b, int weight_b) {
    return (uint32_t)(a * weight_a) + (uint32_t)(b * weight_b);
}

// Transforms eight 16-bit values, `step` apart, in place, and rounds off `shift` bits.
BW_FUNCTION void inverse_dct_line(int *line, int step, int shift) {
    int in[kBlockSide];
    BW_UNROLL
    for (int i = 0; i < kBlockSide; ++i)
        in[i] = line[i * step];

    const int half = 1 << (shift - 1);
    const uint32_t sum = wrap_int16(in[0] + in[4]) * (1 << kIdctBits) + half;
    const uint32_t difference = wrap_int16(in[0] - in[4]) * (1 << kIdctBits) + half;
    const uint32_t outer = weigh_pair(in[2], kFix0541 + kFix0765, in[6], kFix0541);
    const uint32_t inner = weigh_pair(in[2], kFix0541, in[6], kFix0541 - kFix1847);
    const uint32_t even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};

    const int in37 = wrap_int16(in[3] + in[7]);
    const int in15 = wrap_int16(in[1] + in[5]);
    const uint32_t rotated37 = weigh_pair(in37, kFix1175 - kFix1961, in15, kFix1175);
    const uint32_t rotated15 = weigh_pair(in37, kFix1175, in15, kFix1175 - kFix0390);
    const uint32_t odd[4] = {
        rotated15 + weigh_pair(in[1], kFix1501 - kFix0899, in[7], -kFix0899),
        rotated37 + weigh_pair(in[3], kFix3072 - kFix2562, in[5], -kFix2562),
        rotated15 + weigh_pair(in[5], kFix2053 - kFix2562, in[3], -kFix2562),
        rotated37 + weigh_pair(in[7], kFix0298 - kFix0899, in[1], -kFix0899),
    };

    BW_UNROLL
    for (int i = 0; i < 4; ++i) {
        line[i * step] = (int32_t)(even[i] + odd[i]) >> shift;
        line[(7 - i) * step] = (int32_t)(even[i] - odd[i]) >> shift;
    }
}

// Turns a block's quantised coefficients into its samples, in place.
BW_FUNCTION void inverse_dct(int block[kBlockSize], const uint16_t quantisers[kBlockSize]) {
    int below_top_row = 0;
    BW_UNROLL
    for (int i = kBlockSide; i < kBlockSize; ++i)
        below_top_row |= block[i];

    BW_UNROLL
    for (int y = 0; y < kBlockSide; ++y) {
        BW_UNROLL
        for (int i = y * kBlockSide; i < (y + 1) * kBlockSide; ++i)
            block[i] = wrap_int16(block[i] * quantisers[i]);
    }
    // With only a top row, libjpeg-turbo takes a short cut that wraps rather than saturates.
    if (below_top_row == 0) {
        BW_UNROLL
        for (int x = 0; x < kBlockSide; ++x)
            block[x] = wrap_int16(block[x] * 4) >> 2;
    }

    BW_UNROLL
    for (int x = 0; x < kBlockSide; ++x)
        inverse_dct_line(block + x, kBlockSide, kColumnShift);
    BW_UNROLL
    for (int y = 0; y < kBlockSide; ++y) {
        int *row = block + y * kBlockSide;
        BW_UNROLL
        for (int x = 0; x < kBlockSide; ++x)
            row[x] = clamp_int(row[x], -32768, 32767);
        inverse_dct_line(row, 1, kRowShift);
        BW_UNROLL
        for (int x = 0; x < kBlockSide; ++x)
            row[x] = clamp_int(row[x] + 128, 0, 255);
    }
}

// Upsampling --------------------------------------------------------------------------------------

// How a component is scaled to the frame's size. "Smooth" is libjpeg-turbo's fancy upsampling.
typedef struct Upsampling {
    int ratio_x, ratio_y;
    bool smooth_x, smooth_y; // Only where the ratio is 2. Otherwise samples are repeated.
} Upsampling;

BW_FUNCTION Upsampling upsampling_of(const Frame *frame, int component) {
    const FrameComponent *own = &frame->components[component];
    const int ratio_x = frame->max_blocks_x / own->blocks_x;
    const int ratio_y = frame->max_blocks_y / own->blocks_y;
    const bool smooth = ratio_y <= 2 && (ratio_x == 1 || (ratio_x == 2 && own->width > 2));
    const Upsampling upsampling = {ratio_x, ratio_y, smooth && ratio_x == 2,
                                   smooth && ratio_y == 2};
    return upsampling;
}

// In a smooth direction, pixel `at` is 3/4 of sample at / 2 and 1/4 of the sample that this
// returns. `samples` is the component's size without padding.
BW_FUNCTION int far_sample(int at, int samples) {
    return clamp_int(at / 2 + (at % 2 ? 1 : -1), 0, samples - 1);
}

BW_FUNCTION int three_to_one(int near, int far) {
    return 3 * near + far;
}

// Rounds a three_to_one() sum for pixel `at`, when only one direction is smooth.
BW_FUNCTION int round_smoothed(int sum, int at) {
    return (sum + 1 + at % 2) >> 2;
}

// Rounds for a pixel in column `x`, when both directions are smooth.
BW_FUNCTION int round_smoothed_twice(int sum, int x) {
    return (sum + 8 - x % 2) >> 4;
}

// Colour ------------------------------------------------------------------------------------------

// Full-range BT.601, in 16 bits.
BW_CONSTANT(kRedPerCr, 91881);
BW_CONSTANT(kGreenPerCb, -22554);
BW_CONSTANT(kGreenPerCr, -46802);
BW_CONSTANT(kBluePerCb, 116130);
BW_CONSTANT(kLumaPerRed, 19595);
BW_CONSTANT(kLumaPerGreen, 38470);
BW_CONSTANT(kLumaPerBlue, 7471);
BW_CONSTANT(kColourHalf, 1 << 15);

typedef struct Rgb {
    int r, g, b;
} Rgb;

BW_FUNCTION Rgb rgb_of_ycbcr(int y, int cb, int cr) {
    const int luma = y * 65536 + kColourHalf;
    const Rgb rgb = {
        clamp_int((luma + kRedPerCr * (cr - 128)) >> 16, 0, 255),
        clamp_int((luma + kGreenPerCb * (cb - 128) + kGreenPerCr * (cr - 128)) >> 16, 0, 255),
        clamp_int((luma + kBluePerCb * (cb - 128)) >> 16, 0, 255)};
    return rgb;
}

// As djpeg converts it. In practice all CMYK files are Adobe's, which store 255 for no ink.
BW_FUNCTION Rgb rgb_of_cmyk(int c, int m, int y, int k) {
    const Rgb rgb = {(c * k + 127) / 255, (m * k + 127) / 255, (y * k + 127) / 255};
    return rgb;
}

BW_FUNCTION Rgb rgb_of_ycck(int y, int cb, int cr, int k) {
    const Rgb ink = rgb_of_ycbcr(y, cb, cr);
    return rgb_of_cmyk(255 - ink.r, 255 - ink.g, 255 - ink.b, k);
}

// Converts a pixel's upsampled components, ignoring any that the colour space lacks.
BW_FUNCTION Rgb rgb_of(Colour colour, int first, int second, int third, int fourth) {
    if (colour == kYcbcr)
        return rgb_of_ycbcr(first, second, third);
    if (colour == kCmyk)
        return rgb_of_cmyk(first, second, third, fourth);
    if (colour == kYcck)
        return rgb_of_ycck(first, second, third, fourth);
    const Rgb rgb = {first, colour == kGray ? first : second, colour == kGray ? first : third};
    return rgb;
}

BW_FUNCTION int luma_of(Rgb rgb) {
    return (kLumaPerRed * rgb.r + kLumaPerGreen * rgb.g + kLumaPerBlue * rgb.b + kColourHalf) >> 16;
}

BW_NAMESPACE_END

#endif
