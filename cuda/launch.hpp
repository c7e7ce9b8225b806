// The one way in which the library launches a kernel. Each `queue` is a CUDA device's.
#pragma once

#include "cuda/stream.hpp"

#include <type_traits>

namespace bw::cuda {

struct LaunchShape {
    dim3 blocks, threads;
    std::size_t shared_bytes = 0; // Dynamic, for each block.
};

const Context &context_of(const Queue &queue);

template <class... Parameters>
BlockLimits limits_of(const Queue &queue, void (*kernel)(Parameters...)) {
    return context_of(queue).load(reinterpret_cast<const void *>(kernel));
}

void launch_untyped(Queue &queue, const void *kernel, const LaunchShape &shape, void **arguments);

// In place of kernel<<<>>>(), which on a full GPU would spoil the kernel: see Context::load().
template <class... Parameters>
void launch(Queue &queue, void (*kernel)(Parameters...), const LaunchShape &shape,
            std::type_identity_t<Parameters>... arguments) {
    void *addresses[] = {&arguments...};
    launch_untyped(queue, reinterpret_cast<const void *>(kernel), shape, addresses);
}

} // namespace bw::cuda
