// Queues the work on one plane after another. docs/denoise.md has the method.
#pragma once

#include "temporal/denoise/apply.h"
#include "temporal/layers/neighbours.hpp"

#include <optional>

namespace bw::temporal {

struct Effort {
    bool is_chained;
    int merge_coverings, shrink_coverings;
    bool is_thorough; // Whether a second, finer shrinking follows the first, and then a coarse one.
};

struct PlaneTask {
    int index;
    Component component;
    std::optional<double> sigma; // In 8-bit steps of the source's samples.
    double strength;
    int32_t *measured_sigma; // Out, as a filter's measure.
};

class PlaneDenoiser {
public:
    PlaneDenoiser(Batch &batch, const Window<Frame> &frames, Part part, Effort effort);

    // The first plane is the largest.
    Change denoise(const PlaneTask &task);

private:
    const Noise *find_noise(const PlaneTask &task, const Plane &current, const Layers &layers);
    Plane merge(const Plane &current, const Layers &layers);
    Plane shrink(const Plane &noisy, const Plane &pilot, int log2_scale);
    Votes votes_for(const Plane &plane, int coverings);
    Plane blend(const Plane &source, const Votes &votes);

    Batch &batch_;
    View current_;
    Effort effort_;
    Neighbours neighbours_;
    Vote *vote_memory_ = nullptr; // Planes reuse it, one after another.

    // Of the plane in hand.
    Brightness brightness_{};
    const Noise *noise_ = nullptr;
    Remainder remainder_{};
};

} // namespace bw::temporal
