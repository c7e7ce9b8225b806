// What a filter is: a name, an option table, a window and a plan. FilterEngine does the rest.
#pragma once

#include "base/options.hpp"
#include "runtime/filter/frame.hpp"
#include "runtime/window.hpp"

#include <climits>

namespace bw {

struct Timing {
    Reach reach;
    bw_rational rate{0, 1}; // Results a second; 0 if each frame gives one result.
    // Frames that lie further back than this keep only their `cache`. The plan must have filled
    // that while they were nearer.
    int earlier_pictures = INT_MAX;
};

// A result's place between the current frame, at 0, and the next one.
constexpr int kFullPhase = 1 << 16;

constexpr int kMeasureUnit = 1 << 16;

// What a plan writes, on the device.
struct FilterTarget {
    Image image;       // It has the layout of the window's frames.
    int32_t *measures; // One for each of Filter::measures(), in 1/kMeasureUnit.
};

// A filter has no state, so a result depends on its window alone. Work that windows share goes in
// the frames' caches.
class Filter : public Immovable {
public:
    // Adjustable options must not change it.
    [[nodiscard]] virtual Timing timing() const { return {}; }

    // The names of what it reports beside the result of such a frame. They are never freed.
    [[nodiscard]] virtual std::span<const char *const> measures(const Image & /*source*/) const {
        return {};
    }

    // Queues the passes that write all of `target`, alpha included. `phase` is 0 unless the filter
    // sets the rate.
    virtual void queue(Batch &batch, const Window<Frame> &frames, int phase,
                       const FilterTarget &target) const = 0;
};

// A row of the list in api/filters.cpp.
struct FilterType {
    const char *name;
    const char *help;
    const OptionTable &(*options)(); // Made by with_device_options().
    // Throws BW_ERROR_OPTION if options conflict.
    std::shared_ptr<const Filter> (*make)(const OptionValues &values);
    // An OpenCL driver is tried with the defaults, and with these to reach the other kernels.
    const char *trial_options = "";
    bool only_corrects = false; // As in bw_filter_info.
};

template <class Concrete>
std::shared_ptr<const Filter> make_filter(const OptionValues &values) {
    return std::make_shared<Concrete>(values);
}

} // namespace bw
