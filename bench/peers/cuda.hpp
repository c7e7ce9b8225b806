// The peers on the GPU. Both only queue their kernel.
#pragma once

#include "bench/peers/published.h"
#include "runtime/device.hpp"

struct CUstream_st;

namespace bw::bench::cuda_peers {

// Nothing but packed SADs, in every lane of the current device. Returns the pixel differences that
// it takes. `sink` is a word of device memory.
double queue_sad_peak(CUstream_st *stream, uint32_t *sink);

void queue_published_search(Queue &queue, const me::PublishedPass &pass);

} // namespace bw::bench::cuda_peers
