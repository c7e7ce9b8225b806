// The one way in which the library launches a kernel. Each `queue` is a CUDA device's.
#pragma once

#include "cuda/stream.hpp"

#include <type_traits>

namespace bw::cuda {

struct KernelShape {
    dim3 blocks, threads;
    std::size_t shared_bytes = 0; // Dynamic, for each block.
};

template <class... Parameters>
BlockLimits limits_of(const Queue &queue, void (*kernel)(Parameters...)) {
    return dynamic_cast<const Stream &>(queue).context().load(
        reinterpret_cast<const void *>(kernel));
}

void launch_untyped(Queue &queue, const void *kernel, const KernelShape &shape, void **arguments);

// In place of kernel<<<>>>(), which on a full GPU would spoil the kernel: see Context::load().
template <class... Parameters>
void launch_kernel(Queue &queue, void (*kernel)(Parameters...), const KernelShape &shape,
                   std::type_identity_t<Parameters>... arguments) {
    void *addresses[] = {static_cast<void *>(&arguments)...};
    launch_untyped(queue, reinterpret_cast<const void *>(kernel), shape, addresses);
}

} // namespace bw::cuda
