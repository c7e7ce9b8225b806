#include "temporal/layers/neighbours.hpp"

#include "temporal/layers/admit.h"
#include "temporal/repeat.hpp"
#include "temporal/taps.hpp"

namespace bw::temporal {

Neighbours::Neighbours(Batch &batch, const Window<Frame> &frames, Part part, bool is_chained)
    : batch_(batch),
      current_{frames[0], part},
      paths_{.is_chained = is_chained, .earlier = -frames.first()},
      taps_(lanczos_taps(batch, kTaps / 2)) {
    AdmitPass admit{.grid = {1, 1},
                    .earlier = -frames.first(),
                    .count = frames.last() - frames.first(),
                    .least_cut_score = kLeastCutScore,
                    .admission = batch.allocate<Admission>(1)};
    admission_ = admit.admission;
    std::vector<ViewPair> pairs;
    for (int layer = 0; layer < admit.count; ++layer) {
        const int distance = layer < admit.earlier ? -1 - layer : layer - admit.earlier + 1;
        const int inner = distance < 0 ? distance + 1 : distance - 1;
        const int later = std::max(distance, inner);
        admit.cut_scores[layer] = cut_score_between(batch, frames[later], frames[later - 1]);
        admit.repeats[layer] = repeat_between(batch, frames[later], frames[later - 1]);
        views_.push_back({frames[distance], part});
        pairs.push_back({{frames[is_chained ? inner : 0], part}, views_.back()});
    }
    run(batch, admit);
    for (int layer = 0; Flow flow : flows_between(batch, pairs)) {
        paths_.vectors[layer++] = std::exchange(flow.vectors, nullptr);
        paths_.shape = flow;
    }
}

Layers Neighbours::align(int index, const Component &component, Colours colours) {
    const Plane current = plane_of(batch_, current_, index, colours);
    const int count = static_cast<int>(views_.size());
    const int rows = stored_side(current.height);
    if (!memory_)
        memory_ = batch_.allocate<uint8_t>(std::max(count, 1) *
                                           plane_bytes(current.width, current.height, 16));
    AlignPass pass{
        .grid = {divide_up(current.stride, kSquare * kSquareRun), count * rows / kSquare},
        .paths = paths_,
        .log2_step_x = component.log2_step_x,
        .log2_step_y = component.log2_step_y,
        .taps = taps_,
        .layers = {plane_in(memory_, current.width, current.height, 16), count, admission_}};
    for (int layer = 0; layer < count; ++layer)
        pass.sources[layer] = plane_of(batch_, views_[layer], index, colours).origin;
    run(batch_, pass);
    return pass.layers;
}

} // namespace bw::temporal
