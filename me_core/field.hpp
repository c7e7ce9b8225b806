// One frame's result: the API's bw_field, and what keeps its pointers valid.
#pragma once

#include "base/home_process.hpp"
#include "me_core/passes/report.h"
#include "runtime/buffer_pool.hpp"

#include <blockwarp/motion.h>

#include <map>
#include <memory>

namespace bw::me {

class ColourCopy;

struct Field : bw_field {
    HomeProcess home;
    CostModel model{};
    int depth = 8; // Of the samples that were searched.
    double cut_threshold = 0;
    // The references in colour, by the number that blocks report. Empty under show=source.
    std::map<int, std::shared_ptr<const ColourCopy>> references;

    // Once the search is done, `host` holds a Summary and, unless they stay in `device`, Blocks.
    // Both are null if there was no reference.
    std::shared_ptr<Buffer> host, device;
    int directions = 0;
    bool has_summary_reference = false;
};

// Fills in the public fields that come from the device, when the search is done.
void read_results(Field &field);

} // namespace bw::me
