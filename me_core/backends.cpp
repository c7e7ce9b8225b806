#include "me_core/backends.hpp"

#include "me_core/opencl/kernels.hpp"
#include "runtime/batch.hpp"
#include "runtime/host.hpp"

namespace bw::me {

void run(Batch &batch, const Pass &pass) {
    switch (batch.device().backend()) {
    case Backend::reference:
        reference::run(threads_of(batch.queue()), pass);
        break;
    case Backend::cpu:
        simd::run(threads_of(batch.queue()), pass);
        break;
    case Backend::cuda:
        if constexpr (BW_HAVE_CUDA)
            cuda::run(batch.queue(), pass);
        break;
    case Backend::opencl:
        opencl::run(batch.queue(), pass);
        break;
    }
}

} // namespace bw::me
