// Seeded randomness. The standard library's distributions differ between implementations, and a
// seed must give the same scene everywhere.
#pragma once

#include "media/geometry.hpp"

#include <cstdint>

namespace bw::media {

class Random {
public:
    explicit Random(uint32_t seed);

    double uniform(double low = 0, double high = 1);
    // Mean 0, standard deviation 1.
    double normal();

private:
    uint32_t counter_;
};

// Gradient noise with features one unit apart; about -1 to 1.
double noise(Point p, uint32_t seed);

// Octaves of noise, each twice as fine as the last and `roughness` times as strong.
double fractal(Point p, uint32_t seed, int octaves, double roughness = 0.5);

// A fractal with sharp crests and smooth valleys; about 0 to 1.
double ridges(Point p, uint32_t seed, int octaves);

// The cell around a point, in a mosaic of cells about one unit wide.
struct Cell {
    double tone;   // 0 to 1, the same all over the cell.
    double border; // About the distance to the next cell.
};
Cell mosaic(Point p, uint32_t seed);

} // namespace bw::media
