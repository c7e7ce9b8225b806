// What is painted onto what, and the arithmetic of one pixel: its bin, a bin's weight, the mean.
#pragma once

#include "painterly/opacity.h"

BW_NAMESPACE_BEGIN(bw::paint)

// The fullest square has 16,641 pixels: a count takes 15 bits, a sum of 16-bit samples 31, a
// bin's weight 23, and a weighted sum 53. Where pixels count by their opacity, the counts and the
// sums take kWeightBits more.
BW_CONSTANT(kMaxRadius, 64);
BW_CONSTANT(kMaxLevels, 256);
BW_CONSTANT(kFullSoftness, 256);

typedef struct Brush {
    int radius, levels;
    int softness; // 0 to kFullSoftness.
} Brush;

// A picture's samples. The first colour is never subsampled, so it has the picture's size.
typedef struct Canvas {
    Component colours[3];
    int colour_count; // 1 or 3.
    int is_rgb;       // Otherwise the first colour alone is the intensity.
    Component alpha;  // Only where it shares a plane with the colours; otherwise `data` is null.
    Opacity opacity;  // The source's, in a target too.
    int is_field;     // It is every other row of a frame. Its last row may then lack chroma.
} Canvas;

// How many rows above and below a pixel its square reaches.
BW_FUNCTION int row_radius(Brush brush, const Canvas *canvas) {
    return brush.radius >> canvas->is_field;
}

// One colour, with what is known of it spelt out, so that constant arguments save work. A `deep`
// canvas has more than 8 bits.
BW_FUNCTION Component colour_of(const Canvas *canvas, int index, int deep) {
    Component colour = canvas->colours[index];
    colour.depth = deep ? max_int(colour.depth, 9) : 8;
    colour.step_bytes &= 0xff; // Small and positive, so that an offset is a 32-bit product.
    if (index == 0)
        colour.log2_step_x = colour.log2_step_y = 0;
    return colour;
}

// bin = intensity * levels / (greatest intensity + 1), with the division done by a reciprocal.
typedef struct Binning {
    uint32_t levels, reciprocal;
    int shift;
} Binning;

// Rounded up to 31 significant bits, the reciprocal is exact for any dividend below 2^30.
BW_FUNCTION Binning make_binning(int levels, int depth, int is_rgb) {
    const uint32_t divisor = (is_rgb ? 3U : 1U) * ((1U << depth) - 1) + 1;
    const int shift = 31 + floor_log2(divisor);
    const Binning binning = {(uint32_t)levels,
                             (uint32_t)((((uint64_t)1 << shift) + divisor - 1) / divisor), shift};
    return binning;
}

BW_FUNCTION uint32_t bin_of(Binning binning, uint32_t intensity) {
    const uint32_t dividend = intensity * binning.levels;
    return (uint32_t)((uint64_t)dividend * binning.reciprocal >> binning.shift);
}

// The pixels of one bin.
typedef struct Tally {
    uint32_t sums[3];
    uint32_t count;
} Tally;

// A weighted sum of tallies.
typedef struct Blend {
    uint64_t sums[3];
    uint64_t count;
} Blend;

// A bin weighs kFullSoftness * count less this bar, if that is above 0.
BW_FUNCTION int blend_bar(int softness, int fullest_count) {
    return (kFullSoftness - softness) * fullest_count;
}

BW_FUNCTION int bin_weight(int count, int bar) {
    return max_int(kFullSoftness * count - bar, 0);
}

// The same where pixels count by their opacity. It is in whole pixels, so that a Blend holds it.
BW_FUNCTION int weighted_bin_weight(int count, int bar) {
    return divide_up(bin_weight(count, bar), kOpaqueWeight);
}

BW_FUNCTION Blend blend_in(Blend before, Tally tally, uint32_t weight) {
    Blend blend = before;
    for (int i = 0; i < 3; ++i)
        blend.sums[i] += (uint64_t)weight * tally.sums[i];
    blend.count += (uint64_t)weight * tally.count;
    return blend;
}

// sum / count, to within 1 on any device, for a mean of at most 16 bits.
BW_FUNCTION uint32_t guess_mean(float sum, float count) {
#ifdef __CUDA_ARCH__
    return (uint32_t)(sum * __fdividef(1, count));
#else
    return (uint32_t)(sum / count);
#endif
}

// sum / count, to nearest and halves to even. The remainder corrects the guess.
BW_FUNCTION int rounded_mean(uint64_t sum, uint64_t count) {
    const uint32_t guess = guess_mean((float)sum, (float)count);
    const int64_t twice_remainder = 2 * (int64_t)(sum - guess * count);
    return (int)guess + (twice_remainder + (guess & 1) > (int64_t)count);
}

// The same in 32 bits, which hold a Tally.
BW_FUNCTION int rounded_tally_mean(uint32_t sum, uint32_t count) {
    const uint32_t guess = guess_mean((float)sum, (float)count);
    const int twice_remainder = 2 * (int)(sum - guess * count);
    return (int)guess + (twice_remainder + (int)(guess & 1) > (int)count);
}

// Whether a pixel's column or row is the first of those that share a sample.
BW_FUNCTION bool starts_sample(int position, int log2_step) {
    return (position & ((1 << log2_step) - 1)) == 0;
}

// Whether a row of pixels gives a row of `colour` its values.
BW_FUNCTION bool starts_sample_row(Component colour, int y) {
    return starts_sample(y, colour.log2_step_y) && y >> colour.log2_step_y < colour.height;
}

BW_NAMESPACE_END
