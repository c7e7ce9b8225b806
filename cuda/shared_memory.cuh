// A thread block's dynamic shared memory.
#pragma once

namespace bw::cuda {

template <class T>
__device__ T *shared_memory() {
    extern __shared__ uint4 memory[];
    return reinterpret_cast<T *>(memory);
}

} // namespace bw::cuda
