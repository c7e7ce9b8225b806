// Device memory that a benchmark holds as a caller of the library would.
#pragma once

#include "cuda/context.hpp"

#include <memory>

namespace bw::bench {

template <class T>
std::shared_ptr<T> allocate_on_gpu(size_t count) {
    void *data = nullptr;
    cuda::check(cudaMalloc(&data, count * sizeof(T)), "allocate device memory");
    return {static_cast<T *>(data), cudaFree};
}

} // namespace bw::bench
