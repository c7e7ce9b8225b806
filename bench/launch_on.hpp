// Runs a benchmark's own CUDA work on one of the library's queues.
#pragma once

#include "cuda/stream.hpp"

namespace bw::cuda {

// Calls enqueue(cudaStream_t) in the queue's context, and checks its launch.
template <class Enqueue>
void launch_on(Queue &queue, const Enqueue &enqueue) {
    auto &stream = dynamic_cast<Stream &>(queue);
    const Context::Scope scope(stream.context());
    enqueue(stream.handle());
    check(cudaGetLastError(), "launch a kernel");
}

} // namespace bw::cuda
