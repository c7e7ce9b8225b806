// The peers on the GPU. Both only queue their kernel.
#pragma once

#include "me_core/plane.h"

#include <cuda_runtime_api.h>

namespace bw::bench::cuda_peers {

// Nothing but packed SADs, in every lane of the current device. Returns the pixel differences that
// it takes. `sink` is a word of device memory.
double queue_sad_peak(cudaStream_t stream, uint32_t *sink);

// The published mapping: a thread block for each `width` x `height` block of the whole CTUs, a
// thread for each candidate within kPublishedRange, and a reduction. It has no rate term. `keys`
// gets each block's least candidate_key(), in raster order.
constexpr int kPublishedRange = 32;
void queue_published_search(cudaStream_t stream, me::Plane current, me::Plane reference, int width,
                            int height, uint64_t *keys);

} // namespace bw::bench::cuda_peers
