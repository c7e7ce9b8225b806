#include "cuda/launch.hpp"

namespace bw::cuda {

void launch_untyped(Queue &queue, const void *kernel, const KernelShape &shape, void **arguments) {
    constexpr std::size_t kSharedBytesByDefault = 48 << 10;
    const auto &stream = dynamic_cast<const Stream &>(queue);
    const BlockLimits limits = stream.context().load(kernel);
    const Context::Scope scope(stream.context());
    // The attribute belongs to the context, so every thread sets the same value.
    if (shape.shared_bytes > kSharedBytesByDefault)
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   limits.shared_bytes),
              "give a kernel its shared memory");
    check(cudaLaunchKernel(kernel, shape.blocks, shape.threads, arguments, shape.shared_bytes,
                           stream.handle()),
          "launch a kernel");
}

} // namespace bw::cuda
