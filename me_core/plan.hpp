// The search of one frame: which passes run, in which order, on which buffers.
#pragma once

#include "me_core/field.hpp"
#include "me_core/picture.hpp"

#include <vector>

namespace bw::me {

struct Reference {
    std::shared_ptr<const Picture> picture;
    int distance;                          // Negative for an earlier frame.
    const bw_vector *predictors = nullptr; // One a CTU, in host memory; or null.
};

struct Search {
    std::shared_ptr<const Picture> current;
    // Comparable with `current`; in any order, and up to four in each direction.
    std::vector<Reference> references;
    int summary_direction = -1; // The field's means are against the nearest reference this way.
    bool all_pus = false;
    bool leave_on_device = false;
};

// Queues the search. When the batch is done, read_results() completes the field.
Field queue_search(Batch &batch, const Settings &settings, Search search);

} // namespace bw::me
