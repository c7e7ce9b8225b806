#include "tests/cuda/saboteur.hpp"

#include <cuda_runtime_api.h>

#include <atomic>

namespace bw::test::saboteur {
namespace {

std::atomic<bool> armed;
std::atomic<Call> victim;
std::atomic<int> calls_to_spare, held;

bool strikes(Call kind) {
    return armed && kind == victim && calls_to_spare-- == 0;
}

cudaError_t counted(cudaError_t error, int change) {
    if (error == cudaSuccess)
        held += change;
    return error;
}

} // namespace

void arm(Call kind, int spared) {
    victim = kind;
    calls_to_spare = spared;
    armed = true;
}

bool disarm() {
    armed = false;
    return calls_to_spare < 0;
}

int resources_held() {
    return held;
}

// The linker sends the program's calls of `name` here: tests/CMakeLists.txt lists the names.
#define BW_WRAP(name, ...)                                                                         \
    extern "C" cudaError_t __real_##name(__VA_ARGS__);                                             \
    extern "C" cudaError_t __wrap_##name(__VA_ARGS__)

// NOLINTBEGIN(bugprone-reserved-identifier)
BW_WRAP(cudaMalloc, void **data, size_t bytes) {
    return strikes(Call::allocation) ? cudaErrorMemoryAllocation
                                     : counted(__real_cudaMalloc(data, bytes), 1);
}

BW_WRAP(cudaHostAlloc, void **data, size_t bytes, unsigned flags) {
    return strikes(Call::allocation) ? cudaErrorMemoryAllocation
                                     : counted(__real_cudaHostAlloc(data, bytes, flags), 1);
}

BW_WRAP(cudaStreamCreateWithFlags, cudaStream_t *stream, unsigned flags) {
    return strikes(Call::stream_or_event)
               ? cudaErrorUnknown
               : counted(__real_cudaStreamCreateWithFlags(stream, flags), 1);
}

BW_WRAP(cudaEventCreateWithFlags, cudaEvent_t *event, unsigned flags) {
    return strikes(Call::stream_or_event)
               ? cudaErrorUnknown
               : counted(__real_cudaEventCreateWithFlags(event, flags), 1);
}

BW_WRAP(cudaFree, void *data) {
    return counted(__real_cudaFree(data), data ? -1 : 0);
}

BW_WRAP(cudaFreeHost, void *data) {
    return counted(__real_cudaFreeHost(data), data ? -1 : 0);
}

BW_WRAP(cudaStreamDestroy, cudaStream_t stream) {
    return counted(__real_cudaStreamDestroy(stream), -1);
}

BW_WRAP(cudaEventDestroy, cudaEvent_t event) {
    return counted(__real_cudaEventDestroy(event), -1);
}

BW_WRAP(cudaMemcpyAsync, void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
        cudaStream_t stream) {
    return strikes(Call::copy) ? cudaErrorUnknown
                               : __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

BW_WRAP(cudaMemcpy2DAsync, void *to, size_t to_stride, const void *from, size_t from_stride,
        size_t row_bytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
    return strikes(Call::copy) ? cudaErrorUnknown
                               : __real_cudaMemcpy2DAsync(to, to_stride, from, from_stride,
                                                          row_bytes, rows, kind, stream);
}

// The runtime itself refuses a grid of no blocks, and then remembers that as its last error.
BW_WRAP(cudaLaunchKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
        size_t shared_bytes, cudaStream_t stream) {
    return __real_cudaLaunchKernel(kernel, strikes(Call::launch) ? dim3(0) : grid, block, arguments,
                                   shared_bytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

} // namespace bw::test::saboteur
