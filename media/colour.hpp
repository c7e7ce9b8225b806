// Colours with premultiplied alpha, and the blends that painting needs.
#pragma once

#include <algorithm>
#include <cstdint>

namespace bw::media {

// Gamma-encoded red, green and blue, times alpha, then alpha; all 0 to 1. A vector type, because
// rendering spends its time on sums of these.
using Colour = float __attribute__((vector_size(16)));

inline float alpha(Colour colour) {
    return colour[3];
}

// The opaque colour 0xRRGGBB.
inline Colour rgb(uint32_t hex) {
    const auto channel = [hex](int shift) { return static_cast<float>(hex >> shift & 255) / 255; };
    return Colour{channel(16), channel(8), channel(0), 1};
}

inline Colour faded(Colour colour, double opacity) {
    return colour * static_cast<float>(opacity);
}

// Darker or brighter, and as opaque as before.
inline Colour shaded(Colour colour, double brightness) {
    const auto k = static_cast<float>(brightness);
    return colour * Colour{k, k, k, 1};
}

// `from` at 0 and below, `to` at 1 and above.
inline Colour mix(Colour from, Colour to, double amount) {
    return from + faded(to - from, std::clamp(amount, 0.0, 1.0));
}

inline Colour over(Colour front, Colour back) {
    return front + back * (1 - alpha(front));
}

// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
inline double ramp(double from, double to, double value) {
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

} // namespace bw::media
