#include "cuda/launch.hpp"

namespace bw::cuda {

Stream &prepare_launch(Queue &queue, const void *kernel, const KernelShape &shape) {
    constexpr std::size_t kSharedBytesByDefault = 48 << 10;
    auto &stream = dynamic_cast<Stream &>(queue);
    const BlockLimits limits = stream.context().load(kernel);
    // The attribute belongs to the context, so every thread sets the same value.
    if (shape.shared_bytes > kSharedBytesByDefault) {
        const Context::Scope scope(stream.context());
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   limits.shared_bytes),
              "give a kernel its shared memory");
    }
    return stream;
}

} // namespace bw::cuda
