// The dense flow of any number of pairs of pictures, many of them to a launch.
#pragma once

#include "base/image.hpp"
#include "me_core/settings.hpp"
#include "runtime/batch.hpp"

#include <deque>
#include <span>

namespace bw::me {

struct ImagePair {
    Image current, reference;
};

// Planes of the pictures' size with no gaps, one pair's after another's. They are in CUDA memory if
// the pictures are, and otherwise in host memory.
struct FlowPlanes {
    float *vectors;    // In pixels: for each pair a plane of x, and then one of y.
    float *confidence; // 0 to 1. May be null.
};

class PairFlow {
public:
    PairFlow(const Settings &settings, std::shared_ptr<Device> device);

    // For pictures in CUDA memory it only queues the work, in the first picture's stream.
    // Otherwise it blocks.
    void find(std::span<const ImagePair> pairs, FlowPlanes target);

private:
    void find_group(std::span<const ImagePair> pairs, FlowPlanes target);

    int range_, cut_threshold_;
    // Each batch follows the one before it, and so can reuse that one's memory at once.
    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<Queue> queue_;
    std::deque<Batch> in_flight_;
};

} // namespace bw::me
