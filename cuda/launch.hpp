// The one way in which the library launches a kernel. Each `queue` is a CUDA device's.
#pragma once

#include "cuda/stream.hpp"

#include <type_traits>

namespace bw::cuda {

template <class Parameter>
BlockLimits limits_of(const Queue &queue, void (*kernel)(Parameter)) {
    return dynamic_cast<const Stream &>(queue).context().load(
        reinterpret_cast<const void *>(kernel));
}

// Loads the kernel, and lets it have the shape's shared memory.
Stream &prepare_launch(Queue &queue, const void *kernel, const KernelShape &shape);

// In place of kernel<<<>>>(), which on a full GPU would spoil the kernel: see Context::load().
template <class Parameter>
void launch_kernel(Queue &queue, void (*kernel)(Parameter), const KernelShape &shape,
                   const std::type_identity_t<Parameter> &argument) {
    const auto *address = reinterpret_cast<const void *>(kernel);
    prepare_launch(queue, address, shape)
        .hold(address, shape, std::as_bytes(std::span(&argument, 1)));
}

} // namespace bw::cuda
