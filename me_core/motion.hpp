// The motion between any two frames of a filter's window, as results that stay on the device.
//
// Each function gives memory that the work which `batch` queues from now on may read. A frame's
// pyramid and a pair's results are worked out by the first window that asks for them, and later
// windows find them in the frames' caches.
#pragma once

#include "me_core/camera/camera.h"
#include "me_core/holes/holes.hpp"
#include "me_core/picture.hpp"
#include "runtime/filter/frame.hpp"

namespace bw::me {

// A frame, or a field of it as a picture of its own.
enum class Part { frame, even_rows, odd_rows };

struct View {
    const Frame &frame;
    Part part = Part::frame;
};

// Both have the same part.
struct ViewPair {
    View current, reference;
};

// A key of a frame's cache, for something that each part has.
inline int64_t key_of(int64_t number, Part part) {
    return 3 * number + static_cast<int>(part);
}

const Picture &picture_of(Batch &batch, View view);

// Frees the frame's pyramids once the work that has been queued is done with them. A later
// question makes them anew.
void forget_pictures(const Frame &frame);

// For each pair, a vector for each 4x4 cell of `current`, to its match in `reference`, in
// 1/kFlowUnit of a pixel. It is the flow from which the default search makes its blocks. The pairs
// share their launches.
std::vector<Flow> flows_between(Batch &batch, std::span<const ViewPair> pairs);

// The cells of the dense flow: from `current` to `reference`, and back.
std::array<TrustedFlow, 2> dense_flows_between(Batch &batch, ViewPair pair);

// The two results below stay cached after a frame's pixels are freed.

// The camera's motion, from `current` to `reference`.
const Camera *camera_between(Batch &batch, ViewPair pair);

// How likely it is that the frames are of different shots: 0 to kFullCutScore.
const int32_t *cut_score_between(Batch &batch, const Frame &current, const Frame &reference);
constexpr int kLeastCutScore = kFullCutScore / 2; // That filters take for a cut.

} // namespace bw::me
