// Oil paint as the tutorial has it: four histograms of 256 entries, built anew for every pixel.
#pragma once

#include "base/portable.h"

#include <array>

namespace bw::bench::tutorial {

struct alignas(4) Pixel {
    uint8_t red, green, blue, unused;
};

struct Job {
    const Pixel *source;
    Pixel *target;
    int width, height;
    int radius, levels;
};

// Its means are rounded down.
BW_FUNCTION void paint_pixel(const Job &job, int x, int y) {
    std::array<int, 256> counts, reds, greens, blues;
    for (int bin = 0; bin < job.levels; ++bin)
        counts[bin] = reds[bin] = greens[bin] = blues[bin] = 0;
    for (int v = max_int(y - job.radius, 0); v <= min_int(y + job.radius, job.height - 1); ++v) {
        for (int u = max_int(x - job.radius, 0); u <= min_int(x + job.radius, job.width - 1); ++u) {
            const Pixel pixel = job.source[v * job.width + u];
            const int bin = (pixel.red + pixel.green + pixel.blue) * job.levels / 766;
            ++counts[bin];
            reds[bin] += pixel.red;
            greens[bin] += pixel.green;
            blues[bin] += pixel.blue;
        }
    }
    int fullest = 0;
    for (int bin = 1; bin < job.levels; ++bin)
        if (counts[bin] > counts[fullest])
            fullest = bin;
    job.target[y * job.width + x] = {static_cast<uint8_t>(reds[fullest] / counts[fullest]),
                                     static_cast<uint8_t>(greens[fullest] / counts[fullest]),
                                     static_cast<uint8_t>(blues[fullest] / counts[fullest]), 255};
}

// A thread for each pixel, in blocks of 16x4. `stream` is a cudaStream_t.
void queue_kernel(void *stream, const Job &job);

} // namespace bw::bench::tutorial
