// The exhaustive search as plain C++ on one thread, with whatever the compiler makes of it.
#pragma once

#include "bench/clip.hpp"

namespace bw::bench::serial {

constexpr int kBlock = 16;

struct Motion {
    int x, y; // Whole pixels.
    uint32_t sad;
};

// For each whole block in raster order. Ties go to the zero vector, then to raster order.
std::vector<Motion> search(const Gray &current, const Gray &reference, int range);

} // namespace bw::bench::serial
