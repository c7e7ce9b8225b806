// One frame's result: the API's bw_field, and what keeps its pointers valid.
#pragma once

#include "me_core/cost.h"
#include "runtime/buffer_pool.hpp"

#include <blockwarp/motion.h>

#include <array>
#include <memory>
#include <optional>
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
    std::optional<int> summary_reference; // An index of `distances`.

    // As bw_field::dense, but with a vector for every `dense_step`th pixel. Under dense=auto only
    // dumps and overlays see them.
    std::array<std::shared_ptr<Buffer>, 2> dense_planes;
    int dense_step = 0;
    bool shows_dense_flow = false;
};

// Fills in the public fields that come from the device, when the search is done.
void read_results(Field &field);

} // namespace bw::me
