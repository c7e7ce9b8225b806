// Times each stage on this machine, and fits the model to those times.
#pragma once

#include "jpeg_gpu/engine.hpp"

namespace bw::jpeg {

struct Effort {
    double most_pixels = 25e6;
    int pictures = 120;
    double seconds = 40; // A slow machine is timed on fewer pictures.
};

struct Tuning {
    Profile profile;
    double seconds = 0;
    double median_error = 0; // Of whole schedules, on pictures that were not fitted to.
};

// With backend=cpu, the device's stages keep their built-in costs.
Tuning tune(int threads, const Log &log, const Engine::OpenDevice &open_device,
            const Effort &effort = {});

} // namespace bw::jpeg
