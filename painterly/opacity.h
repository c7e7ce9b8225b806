// What alpha means to oil paint: a pixel's weight, and the way from and to premultiplied colours.
#pragma once

#include "base/component.h"

BW_NAMESPACE_BEGIN(bw::paint)

BW_CONSTANT(kWeightBits, 8);
BW_CONSTANT(kOpaqueWeight, 1 << kWeightBits);

typedef struct Opacity {
    Component alpha; // `data` is null if all pixels count as opaque.
    int is_premultiplied;
    int black[3]; // What premultiplying by 0 makes of each colour.
} Opacity;

BW_FUNCTION int opaque_alpha(const Opacity *opacity) {
    return (1 << opacity->alpha.depth) - 1;
}

// Only a pixel that cannot be seen weighs nothing.
BW_FUNCTION int weight_at(const Opacity *opacity, int x, int y) {
    const int alpha = load_sample(opacity->alpha, x, y);
    if (alpha == opaque_alpha(opacity))
        return kOpaqueWeight;
    return max_int(alpha >> (opacity->alpha.depth - kWeightBits), alpha > 0);
}

// The mean alpha, rounded up, of the pixels that share their sample of `colour` with (x, y).
BW_FUNCTION int shared_alpha(const Opacity *opacity, const Component *colour, int x, int y) {
    if (colour->log2_step_x + colour->log2_step_y == 0)
        return load_sample(opacity->alpha, x, y);
    const int left = x >> colour->log2_step_x << colour->log2_step_x;
    const int top = y >> colour->log2_step_y << colour->log2_step_y;
    const int right = min_int(left + (1 << colour->log2_step_x), opacity->alpha.width);
    const int bottom = min_int(top + (1 << colour->log2_step_y), opacity->alpha.height);
    int sum = 0;
    for (int v = top; v < bottom; ++v)
        for (int u = left; u < right; ++u)
            sum += load_sample(opacity->alpha, u, v);
    return divide_up(sum, (right - left) * (bottom - top));
}

// Scales a sample of colour `index` away from black by times / over, to nearest and within the
// depth. If either is 0, that gives black.
BW_FUNCTION int scale_from_black(const Opacity *opacity, int index, int sample, int times,
                                 int over) {
    const int black = opacity->black[index];
    if (times == over)
        return sample;
    if (times == 0 || over == 0)
        return black;
    const uint32_t scaled = ((uint32_t)abs_int(sample - black) * times + over / 2) / over;
    const int distance = (int)min_u64(scaled, (uint64_t)opaque_alpha(opacity));
    return clamp_int(sample < black ? black - distance : black + distance, 0,
                     opaque_alpha(opacity));
}

BW_FUNCTION int unpremultiply(const Opacity *opacity, int index, int sample, int alpha) {
    return scale_from_black(opacity, index, sample, opaque_alpha(opacity), alpha);
}

BW_FUNCTION int premultiply(const Opacity *opacity, int index, int sample, int alpha) {
    return scale_from_black(opacity, index, sample, alpha, opaque_alpha(opacity));
}

BW_NAMESPACE_END
