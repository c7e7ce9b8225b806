// A thread block's dynamic shared memory.
#pragma once

#include <cstdint>

namespace bw::cuda {

// The address of element `index`, kept in a register. Otherwise the assembler derives it anew, from
// slow special registers, at every use. A shuffle with itself hides where a value came from.
template <class T>
__device__ T *shared_memory(int index = 0) {
    extern __shared__ uint4 memory[];
    const auto address =
        static_cast<uint32_t>(__cvta_generic_to_shared(reinterpret_cast<T *>(memory) + index));
    return static_cast<T *>(__cvta_shared_to_generic(__shfl_xor_sync(__activemask(), address, 0)));
}

} // namespace bw::cuda
