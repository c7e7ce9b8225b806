// Launches the decoder's passes, with a block of threads as the crew of each item.
#include "cuda/stream.hpp"
#include "jpeg_gpu/device/passes.hpp"

namespace bw::jpeg::device {
namespace {

constexpr std::size_t kDefaultSharedBytes = 48 << 10;
constexpr std::size_t kSharedBytesOnAnyGpu = 64 << 10;

template <class OnePass>
__global__ void __launch_bounds__(kCrewSize, OnePass::kCrewsAtOnce)
    jpeg_kernel(const __grid_constant__ OnePass pass) {
    extern __shared__ Words<4> shared[];
    pass.run(Crew{}, static_cast<int>(blockIdx.x),
             *reinterpret_cast<typename OnePass::Scratch *>(shared));
}

template <class OnePass>
void launch(Queue &queue, const OnePass &pass) {
    constexpr std::size_t kMostBytes = sizeof(typename OnePass::Scratch);
    static_assert(kMostBytes <= kSharedBytesOnAnyGpu);
    if (pass.items() == 0)
        return;
    cuda::launch_on(queue, [&](cudaStream_t stream) {
        // The limit is the context's, so all threads set the same one.
        if (kMostBytes > kDefaultSharedBytes)
            cuda::check(cudaFuncSetAttribute(jpeg_kernel<OnePass>,
                                             cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             kMostBytes),
                        "give a kernel its shared memory");
        jpeg_kernel<<<pass.items(), kCrewSize, pass.scratch_bytes(), stream>>>(pass);
    });
}

} // namespace

void run_on_cuda(Queue &queue, const Pass &pass) {
    std::visit([&](const auto &one) { launch(queue, one); }, pass);
}

} // namespace bw::jpeg::device
