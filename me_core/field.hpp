// One frame's result: the API's bw_field, and what keeps its pointers valid.
#pragma once

#include "me_core/cost.h"
#include "runtime/buffer_pool.hpp"

#include <blockwarp/motion.h>

#include <memory>
#include <vector>

namespace bw::me {

struct Field : bw_field {
    CostModel model{};
    int depth = 8; // Of the samples that were searched.
    double cut_threshold = 0;
    std::vector<int> distances; // Of the references that were searched.

    // Once the search is done, `host` holds a Summary and, unless they stay in `device`, Blocks.
    // Both are null if there was no reference.
    std::shared_ptr<Buffer> host, device;
    int directions = 0;
    bool has_summary_reference = false;
};

// Fills in the public fields that come from the device, when the search is done.
void read_results(Field &field);

} // namespace bw::me
