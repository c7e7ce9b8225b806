// Upsampling, colour conversion and packing. The plain loops are written to vectorise.
#include "jpeg_gpu/simd/kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jpeg_gpu/simd/pixels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bw::jpeg::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Pads loops to whole vectors. On a small picture, a scalar tail would be most of the row.
int padded(int count) {
    return round_up(count, kRowPadding);
}

template <bool SmoothY>
void smooth_across(const uint8_t *HWY_RESTRICT near, const uint8_t *HWY_RESTRICT far, int count,
                   uint8_t *HWY_RESTRICT out) {
    const auto pixel = [=](std::ptrdiff_t nearest, std::ptrdiff_t next, int parity) HWY_ATTR {
        if constexpr (SmoothY)
            return round_smoothed_twice(three_to_one(three_to_one(near[nearest], far[nearest]),
                                                     three_to_one(near[next], far[next])),
                                        parity);
        else
            return round_smoothed(three_to_one(near[nearest], near[next]), parity);
    };
    // Between two samples lie two pixels; the pixel at each end has one sample alone.
    out[0] = pixel(0, 0, 0);
    for (std::ptrdiff_t x = 0; x < padded(count - 1); ++x) {
        out[2 * x + 1] = pixel(x, x + 1, 1);
        out[2 * x + 2] = pixel(x + 1, x, 0);
    }
    out[2 * count - 1] = pixel(count - 1, count - 1, 1);
}

template <int Ratio>
void repeat(const uint8_t *HWY_RESTRICT samples, int count, uint8_t *HWY_RESTRICT out) {
    for (std::ptrdiff_t x = 0; x < padded(count); ++x)
        for (int i = 0; i < Ratio; ++i)
            out[Ratio * x + i] = samples[x];
}

void upsample_row(Upsampling upsampling, const uint8_t *near, const uint8_t *far, int count, int y,
                  uint8_t *HWY_RESTRICT out) {
    if (upsampling.smooth_x) {
        (upsampling.smooth_y ? smooth_across<true> : smooth_across<false>)(near, far, count, out);
    } else if (upsampling.smooth_y) {
        for (int x = 0; x < padded(count); ++x)
            out[x] = round_smoothed(three_to_one(near[x], far[x]), y & 1);
    } else {
        constexpr std::array kRepeats{repeat<1>, repeat<2>, repeat<3>, repeat<4>};
        kRepeats[upsampling.ratio_x - 1](near, count, out);
    }
}

template <Colour From>
void convert_each(ComponentRows rows, uint8_t *HWY_RESTRICT r, uint8_t *HWY_RESTRICT g,
                  uint8_t *HWY_RESTRICT b, int width) {
    for (int x = 0; x < width; ++x) {
        const int fourth = From == kYcbcr ? 0 : rows[3][x];
        const Rgb rgb = rgb_of(From, rows[0][x], rows[1][x], rows[2][x], fourth);
        r[x] = rgb.r;
        g[x] = rgb.g;
        b[x] = rgb.b;
    }
}

// rgb_of_ycbcr() in 16-bit lanes: the whole part of each factor is added, and only the rest is
// multiplied.
void convert_ycbcr(ComponentRows rows, uint8_t *r, uint8_t *g, uint8_t *b, int width) {
#if HWY_TARGET == HWY_SCALAR
    convert_each<kYcbcr>(rows, r, g, b, width);
#else
    const hn::ScalableTag<int16_t> d;
    const hn::ScalableTag<int32_t> d32;
    const hn::Rebind<uint8_t, decltype(d)> d8;
    using Vector = hn::Vec<decltype(d)>;
    constexpr int kOne = 1 << 16;
    const auto scale = [&](Vector chroma, int factor) HWY_ATTR {
        return hn::ShiftRight<1>(hn::MulHigh(chroma + chroma, hn::Set(d, factor)) + hn::Set(d, 1));
    };
    const Vector weights =
        hn::InterleaveLower(d, hn::Set(d, kGreenPerCb), hn::Set(d, kGreenPerCr + kOne));
    const auto green = [&](Vector pairs) HWY_ATTR {
        auto other = hn::Zero(d32);
        const auto sum = hn::ReorderWidenMulAccumulate(d32, pairs, weights, hn::Zero(d32), other);
        return hn::ShiftRight<16>(hn::RearrangeToOddPlusEven(sum, other) +
                                  hn::Set(d32, kColourHalf));
    };
    for (int x = 0; x < width; x += hn::MaxLanes(d)) {
        const Vector y = hn::PromoteTo(d, hn::LoadU(d8, rows[0] + x));
        const Vector cb = hn::PromoteTo(d, hn::LoadU(d8, rows[1] + x)) - hn::Set(d, 128);
        const Vector cr = hn::PromoteTo(d, hn::LoadU(d8, rows[2] + x)) - hn::Set(d, 128);
        const Vector both = hn::ReorderDemote2To(d, green(hn::InterleaveLower(d, cb, cr)),
                                                 green(hn::InterleaveUpper(d, cb, cr)));
        hn::StoreU(hn::DemoteTo(d8, y + cr + scale(cr, kRedPerCr - kOne)), d8, r + x);
        hn::StoreU(hn::DemoteTo(d8, y - cr + both), d8, g + x);
        hn::StoreU(hn::DemoteTo(d8, y + cb + cb + scale(cb, kBluePerCb - 2 * kOne)), d8, b + x);
    }
#endif
}

void rgb_row(Colour colour, ComponentRows rows, std::array<uint8_t *, 3> rgb, int width) {
    const auto convert = colour == kYcbcr  ? convert_ycbcr
                         : colour == kCmyk ? convert_each<kCmyk>
                                           : convert_each<kYcck>;
    convert(rows, rgb[0], rgb[1], rgb[2], width);
}

void luma_row(ComponentRows rgb, uint8_t *HWY_RESTRICT pixels, int width) {
    for (int x = 0; x < width; ++x)
        pixels[x] = luma_of({rgb[0][x], rgb[1][x], rgb[2][x]});
}

void interleave_row(ComponentRows rows, int bytes, uint8_t *pixels, int width) {
    const hn::ScalableTag<uint8_t> d;
    constexpr int kLanes = hn::MaxLanes(d);
    if (width < kLanes) {
        for (int x = 0; x < width; ++x)
            for (int i = 0; i < bytes; ++i)
                pixels[x * bytes + i] = rows[i][x];
        return;
    }
    for (int next = 0; next < width; next += kLanes) {
        const int x = std::min(next, width - kLanes); // The last vector overlaps the one before.
        const auto first = hn::LoadU(d, rows[0] + x);
        const auto second = hn::LoadU(d, rows[1] + x);
        const auto third = hn::LoadU(d, rows[2] + x);
        if (bytes == 3)
            hn::StoreInterleaved3(first, second, third, d, pixels + 3 * x);
        else
            hn::StoreInterleaved4(first, second, third, hn::LoadU(d, rows[3] + x), d,
                                  pixels + 4 * x);
    }
}

} // namespace
} // namespace bw::jpeg::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::jpeg::simd {

HWY_EXPORT(upsample_row);
HWY_EXPORT(rgb_row);
HWY_EXPORT(luma_row);
HWY_EXPORT(interleave_row);

void upsample(Upsampling upsampling, const uint8_t *near, const uint8_t *far, int count, int y,
              uint8_t *out) {
    HWY_DYNAMIC_DISPATCH(upsample_row)(upsampling, near, far, count, y, out);
}

void convert_to_rgb(Colour colour, ComponentRows rows, std::array<uint8_t *, 3> rgb, int width) {
    HWY_DYNAMIC_DISPATCH(rgb_row)(colour, rows, rgb, width);
}

void convert_to_luma(ComponentRows rgb, uint8_t *pixels, int width) {
    HWY_DYNAMIC_DISPATCH(luma_row)(rgb, pixels, width);
}

void interleave(ComponentRows rows, int bytes, uint8_t *pixels, int width) {
    HWY_DYNAMIC_DISPATCH(interleave_row)(rows, bytes, pixels, width);
}

} // namespace bw::jpeg::simd
#endif
