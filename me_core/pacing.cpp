#include "me_core/pacing.hpp"

#include <algorithm>

namespace bw::me {
namespace {

// In pixels that are searched. A search is a chain of small kernels, and it takes about eight at
// 1080p to fill a large GPU.
constexpr int64_t kWorkInFlight = 17'000'000;
// Frames from the host come more slowly, since each must be staged, and take more memory.
constexpr int64_t kHostWorkInFlight = 13'000'000;
// A GPU is done with less than this before the host has changed a graph's addresses.
constexpr int64_t kLightWork = 600'000;
constexpr int kDenseFlowWork = 3; // It searches both ways, and then refines.

} // namespace

Pacing choose_pacing(const Settings &settings, Backend backend, const Image &image) {
    const int references = settings.references.earlier + settings.references.later;
    const int64_t work = int64_t{image.width()} * image.height() * references *
                         (settings.dense_step > 0 ? kDenseFlowWork : 1);
    const bool is_cuda = backend == Backend::cuda;
    const int64_t in_flight = image.memory() == BW_MEMORY_CUDA ? kWorkInFlight : kHostWorkInFlight;
    int depth = settings.device.async_depth;
    // Each pinned picture in flight is one more that the caller must have allocated.
    if (settings.device.depth_is_free && is_cuda && image.memory() != BW_MEMORY_PINNED)
        depth = static_cast<int>(std::clamp<int64_t>(in_flight / work, kUsualDepth, kMaxDepth));
    return {depth, is_cuda && work <= kLightWork ? depth + references : 0};
}

} // namespace bw::me
