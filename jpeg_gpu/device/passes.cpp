#include "jpeg_gpu/device/passes.hpp"

#include "runtime/batch.hpp"

namespace bw::jpeg::device {
namespace {

template <class OnePass>
void run_on_host(const OnePass &pass) {
    const auto scratch = std::make_unique_for_overwrite<typename OnePass::Scratch>();
    for (int item = 0; item < pass.items(); ++item)
        pass.run(Crew{}, item, *scratch);
}

} // namespace

void run([[maybe_unused]] Batch &batch, const Pass &pass) {
#if BW_HAVE_CUDA
    if (!batch.device().is_host())
        return run_on_cuda(batch.queue(), pass);
#endif
    std::visit([](const auto &one) { run_on_host(one); }, pass);
}

} // namespace bw::jpeg::device
