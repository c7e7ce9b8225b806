#include "temporal/denoise/neighbours.hpp"

#include "temporal/denoise/admit.h"
#include "temporal/repeat.hpp"

namespace bw::temporal {

Neighbours find_neighbours(Batch &batch, const Window<Frame> &frames, Part part, bool is_chained) {
    AdmitPass admit{.grid = {1, 1},
                    .earlier = -frames.first(),
                    .count = frames.last() - frames.first(),
                    .least_cut_score = kLeastCutScore,
                    .admission = batch.allocate<Admission>(1)};
    Neighbours neighbours{.admission = admit.admission,
                          .paths = {.is_chained = is_chained, .earlier = admit.earlier}};
    std::vector<ViewPair> pairs;
    for (int layer = 0; layer < admit.count; ++layer) {
        const int distance = layer < admit.earlier ? -1 - layer : layer - admit.earlier + 1;
        const int inner = distance < 0 ? distance + 1 : distance - 1;
        const int later = std::max(distance, inner);
        admit.cut_scores[layer] = cut_score_between(batch, frames[later], frames[later - 1]);
        admit.repeats[layer] = repeat_between(batch, frames[later], frames[later - 1]);
        neighbours.views.push_back({frames[distance], part});
        pairs.push_back({{frames[is_chained ? inner : 0], part}, neighbours.views.back()});
    }
    run(batch, admit);
    for (int layer = 0; Flow flow : flows_between(batch, pairs)) {
        neighbours.paths.vectors[layer++] = std::exchange(flow.vectors, nullptr);
        neighbours.paths.shape = flow;
    }
    return neighbours;
}

} // namespace bw::temporal
