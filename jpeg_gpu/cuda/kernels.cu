// Launches the decoder's passes, with a block of threads as the crew of each item.
#include "cuda/architecture.hpp"
#include "cuda/launch.hpp"
#include "jpeg_gpu/device/passes.hpp"

namespace bw::jpeg::device {
namespace {

template <class OnePass>
__global__ void __launch_bounds__(kCrewSize, OnePass::kCrewsAtOnce)
    jpeg_kernel(const __grid_constant__ OnePass pass) {
    extern __shared__ Words<4> shared[];
    pass.run(Crew{}, static_cast<int>(blockIdx.x),
             *reinterpret_cast<typename OnePass::Scratch *>(shared));
}

template <class OnePass>
void launch(Queue &queue, const OnePass &pass) {
    static_assert(sizeof(typename OnePass::Scratch) <= cuda::shared_bytes_of(cuda::kTuring));
    if (pass.items() > 0)
        cuda::launch(queue, jpeg_kernel<OnePass>,
                     {dim3(pass.items()), dim3(kCrewSize), pass.scratch_bytes()}, pass);
}

} // namespace

void run_on_cuda(Queue &queue, const Pass &pass) {
    std::visit([&](const auto &one) { launch(queue, one); }, pass);
}

} // namespace bw::jpeg::device
