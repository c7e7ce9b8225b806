// FFmpeg's own exhaustive search, mestimate=method=esa, on 16x16 blocks.
#pragma once

#include "bench/clip.hpp"
#include "bench/ffmpeg.hpp"

namespace bw::bench::mestimate {

struct Motion {
    int block_x, block_y; // The top left.
    int x, y;             // Whole pixels.
};

// Through libavfilter, since the ffmpeg command prints no vectors.
std::vector<Motion> search(const Gray &current, const Gray &reference, int range);

// The time of that search under the ffmpeg command, less that of the same command without it.
double seconds_per_search(const Ffmpeg &ffmpeg, const Gray &current, const Gray &reference,
                          int range);

} // namespace bw::bench::mestimate
