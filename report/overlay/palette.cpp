#include "report/overlay/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace bw::report {
namespace {

Rgb mix(Rgb from, Rgb to, float amount) {
    return {from.red + (to.red - from.red) * amount, from.green + (to.green - from.green) * amount,
            from.blue + (to.blue - from.blue) * amount};
}

// The stops are evenly spread from 0 to 1.
Rgb gradient(std::span<const Rgb> stops, float position) {
    const float place = std::clamp(position, 0.0F, 1.0F) * static_cast<float>(stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(stops[stop], stops[stop + 1], place - static_cast<float>(stop));
}

// The shares of red, green and blue in luma, indexed by bw_matrix.
constexpr std::array<std::array<double, 3>, 3> kLumaShares{
    {{0.2126, 0.7152, 0.0722}, {0.299, 0.587, 0.114}, {0.2627, 0.6780, 0.0593}}};

} // namespace

Ink make_ink(Rgb colour, float opacity) {
    const auto fixed = [](float value, int bits) {
        return static_cast<uint16_t>((static_cast<int>(value * (2 << bits)) + 1) / 2);
    };
    return {fixed(colour.red, kInkBits), fixed(colour.green, kInkBits),
            fixed(colour.blue, kInkBits), fixed(opacity, kUnitBits)};
}

Wheel make_wheel(int long_side) {
    // Spaced so that each of the four main directions has a plain name.
    constexpr std::array<Rgb, kHues> kColours{{{1, 0.05F, 0.1F},
                                               {1, 0.5F, 0},
                                               {1, 0.92F, 0},
                                               {0.1F, 0.85F, 0.15F},
                                               {0, 0.75F, 1},
                                               {0.05F, 0.25F, 1},
                                               {0.5F, 0.1F, 1},
                                               {1, 0.1F, 0.85F}}};
    Wheel wheel{.half_speed = std::max(kSpeedUnit * long_side / 960, kSpeedUnit / 2)};
    std::ranges::transform(kColours, wheel.hues,
                           [](Rgb colour) { return make_ink(colour, kFillOpacity); });
    return wheel;
}

Rgb heat_colour(float heat) {
    constexpr std::array<Rgb, 6> kStops{{{0.02F, 0.03F, 0.16F},
                                         {0.2F, 0.1F, 0.55F},
                                         {0.62F, 0.14F, 0.52F},
                                         {0.95F, 0.3F, 0.2F},
                                         {1, 0.7F, 0.1F},
                                         {1, 1, 0.75F}}};
    return gradient(kStops, heat);
}

Rgb speed_colour(float speed) {
    constexpr std::array<Rgb, 3> kStops{{kWhite, {1, 0.9F, 0.1F}, {1, 0.25F, 0.15F}}};
    return gradient(kStops, speed);
}

ValueRange value_range(const Image &image, int component) {
    if (image.is_rgb() || image.view().full_range != 0)
        return {0, (1 << image.depth()) - 1};
    const int shift = image.depth() - 8;
    return {16 << shift, (component == 0 ? 235 : 240) << shift};
}

ColourWeights colour_weights(const Image &image, int component) {
    const ValueRange range = value_range(image, component);
    const int to_16_bits = 16 - image.depth();
    int offset = range.lowest << to_16_bits;

    std::array<double, 3> shares{};
    if (image.is_rgb()) {
        shares[component] = 1;
    } else if (component == 0) {
        shares = kLumaShares[image.view().matrix];
    } else { // Blue or red less luma, scaled to run from -0.5 to 0.5.
        const std::array<double, 3> &luma = kLumaShares[image.view().matrix];
        const int primary = component == 1 ? 2 : 0;
        for (int i = 0; i < 3; ++i)
            shares[i] = i == primary ? 0.5 : -0.5 * luma[i] / (1 - luma[primary]);
        offset = 1 << 15;
    }
    const auto weight = [&](double share) {
        return static_cast<int>(
            std::lround(share * ((range.highest - range.lowest) << to_16_bits)));
    };
    return {weight(shares[0]), weight(shares[1]), weight(shares[2]), offset};
}

} // namespace bw::report
