#include "cuda/stream.hpp"

#include "cuda/probe.hpp"

#include <tuple>
#include <utility>

namespace bw::cuda {
namespace {

cudaEvent_t handle_of(const Event &event) {
    return dynamic_cast<const Marker &>(event).handle();
}

} // namespace

Marker::Marker(std::shared_ptr<const Context> context) : context_(std::move(context)) {
    const Context::Scope scope(*context_);
    check(cudaEventCreateWithFlags(&handle_, cudaEventDisableTiming), "create an event");
}

Marker::~Marker() {
    const Context::Scope scope(*context_);
    cudaEventDestroy(handle_);
}

bool Marker::reached() const {
    const Context::Scope scope(*context_);
    const cudaError_t state = cudaEventQuery(handle_);
    if (state == cudaErrorNotReady)
        return false;
    check(state, "run its work");
    return true;
}

void Marker::wait() const {
    const Context::Scope scope(*context_);
    check(cudaEventSynchronize(handle_), "run its work");
}

Stream::Stream(std::shared_ptr<const Context> context)
    : context_(std::move(context)), owned_(true) {
    const Context::Scope scope(*context_);
    check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "create a stream");
}

Stream::Stream(std::shared_ptr<const Context> context, cudaStream_t borrowed)
    : context_(std::move(context)), handle_(borrowed), owned_(false) {}

Stream::~Stream() {
    if (!owned_)
        return;
    const Context::Scope scope(*context_);
    cudaStreamDestroy(handle_);
}

void Stream::hold(const void *kernel, const KernelShape &shape,
                  std::span<const std::byte> parameter) {
    const std::scoped_lock lock(mutex_);
    held_.add(kernel, shape, parameter);
}

cudaStream_t Stream::handle() {
    const std::scoped_lock lock(mutex_);
    try {
        context_->graphs().launch(held_, handle_);
    } catch (...) {
        held_.clear();
        throw;
    }
    held_.clear();
    return handle_;
}

void Stream::copy(const Rows &rows) {
    const Context::Scope scope(*context_);
    const auto packed = static_cast<std::ptrdiff_t>(rows.row_bytes);
    const auto copy_run = [&](int first, int count) {
        check(cudaMemcpyAsync(static_cast<std::byte *>(rows.to) + first * rows.to_stride,
                              static_cast<const std::byte *>(rows.from) + first * rows.from_stride,
                              rows.row_bytes * count, cudaMemcpyDefault, handle()),
              "copy memory");
    };
    if (rows.count <= 1 || (rows.to_stride == packed && rows.from_stride == packed)) {
        copy_run(0, rows.count);
    } else if (rows.to_stride > 0 && rows.from_stride > 0) {
        check(cudaMemcpy2DAsync(rows.to, rows.to_stride, rows.from, rows.from_stride,
                                rows.row_bytes, rows.count, cudaMemcpyDefault, handle()),
              "copy a picture");
    } else { // CUDA has no negative pitch.
        for (int row = 0; row < rows.count; ++row)
            copy_run(row, 1);
    }
}

void Stream::fill(void *to, uint8_t value, std::size_t bytes) {
    const Context::Scope scope(*context_);
    check(cudaMemsetAsync(to, value, bytes, handle()), "fill memory");
}

void Stream::record(Event &event) {
    const Context::Scope scope(*context_);
    check(cudaEventRecord(handle_of(event), handle()), "record an event");
}

void Stream::follow(const Event &event) {
    const Context::Scope scope(*context_);
    check(cudaStreamWaitEvent(handle(), handle_of(event)), "order two streams");
}

void Stream::finish() {
    const Context::Scope scope(*context_);
    try {
        std::ignore = handle();
    } catch (...) { // The kernels before the failed one must not outlive their memory.
        cudaStreamSynchronize(handle_);
        throw;
    }
    check(cudaStreamSynchronize(handle_), "run its work");
}

GpuLimits Stream::gpu_limits() const {
    const BlockLimits block = context_->load(probe_kernel());
    return {.multiprocessors = context_->attribute(cudaDevAttrMultiProcessorCount),
            .blocks_each = context_->attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
            .scratch_each = block.shared_bytes,
            .block_lanes = block.threads,
            .block_scratch = block.shared_bytes};
}

} // namespace bw::cuda
