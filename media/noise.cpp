// Hash-based random numbers and procedural noise.
#include "media/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bw::media {
namespace {

// The multipliers are the fractional bits of the golden ratio and of the square root of 3.
uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x9e3779b9U;
    bits = (bits ^ bits >> 15) * 0xbb67ae85U;
    return bits ^ bits >> 16;
}

uint32_t lattice_bits(int x, int y, uint32_t seed) {
    return scramble(static_cast<uint32_t>(x) * 0x6a09e667U +
                    static_cast<uint32_t>(y) * 0x3c6ef373U + seed * 0xa54ff53bU);
}

// A point of the square from -1 to 1.
Point scattered(uint32_t bits) {
    return {(bits & 0xffff) / 32768.0 - 1, (bits >> 16) / 32768.0 - 1};
}

// Doubles the frequency and turns the lattice, so that the octaves' grids never line up.
Point next_octave(Point p) {
    return {1.6 * p.x - 1.2 * p.y + 7.3, 1.2 * p.x + 1.6 * p.y + 3.1};
}

int floor_to_int(double value) {
    return static_cast<int>(std::floor(value));
}

} // namespace

Random::Random(uint32_t seed) : counter_(scramble(seed + 1)) {}

double Random::uniform(double low, double high) {
    return low + (high - low) * (scramble(scramble(counter_++)) + 0.5) * 0x1p-32;
}

double Random::normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(uniform(0, 2 * std::numbers::pi));
}

double noise(Point p, uint32_t seed) {
    const int x = floor_to_int(p.x);
    const int y = floor_to_int(p.y);
    const Point inside{p.x - x, p.y - y};
    const auto slope = [&](int dx, int dy) {
        return dot(scattered(lattice_bits(x + dx, y + dy, seed)), {inside.x - dx, inside.y - dy});
    };
    const auto blend = [](double a, double b, double t) {
        return a + (b - a) * t * t * t * (t * (6 * t - 15) + 10);
    };
    return 1.6 * blend(blend(slope(0, 0), slope(1, 0), inside.x),
                       blend(slope(0, 1), slope(1, 1), inside.x), inside.y);
}

double fractal(Point p, uint32_t seed, int octaves, double roughness) {
    double sum = 0;
    double strength = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += strength * noise(p, seed);
        strength *= roughness;
        p = next_octave(p);
    }
    return sum;
}

double ridges(Point p, uint32_t seed, int octaves) {
    double sum = 0;
    double strength = 0.55;
    for (int octave = 0; octave < octaves; ++octave) {
        const double crest = 1 - std::abs(noise(p, seed));
        sum += strength * crest * crest;
        strength *= 0.32 + 0.17 * crest;
        p = next_octave(p);
    }
    return sum;
}

Cell mosaic(Point p, uint32_t seed) {
    double nearest = 9;
    double second = 9;
    uint32_t owner = 0;
    for (int y = floor_to_int(p.y) - 1; y <= floor_to_int(p.y) + 1; ++y) {
        for (int x = floor_to_int(p.x) - 1; x <= floor_to_int(p.x) + 1; ++x) {
            const uint32_t bits = lattice_bits(x, y, seed);
            const double distance = length(Point{x + 0.5, y + 0.5} + 0.4 * scattered(bits) - p);
            second = std::min(second, std::max(distance, nearest));
            if (distance < nearest) {
                nearest = distance;
                owner = bits;
            }
        }
    }
    return {scramble(owner) * 0x1p-32, (second - nearest) / 2};
}

} // namespace bw::media
