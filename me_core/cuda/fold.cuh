// A fold sums a lane's 16 cell distortions into PUs, and keeps each PU's least key.
//
// take() gets a scanner's cells, and the keys that the stack's candidates have at no distortion. A
// PU larger than a region is "joined" from several lanes' sums: the four lanes of a 32x32 quadrant
// swap sums, and each goes on with one candidate. merge() puts the least keys in a KeyTable.
#pragma once

#include "me_core/cuda/metrics.cuh"

namespace bw::me::cuda {

// For from_quadrant(), which reads the lane that joins the same candidate in another quadrant. They
// are the bits in which the two quadrants' indices differ.
constexpr int kBeside = 1;
constexpr int kAboveOrBelow = 2;

template <class Sum>
__device__ Sum from_quadrant(int way, Sum sum) {
    return __shfl_xor_sync(~0U, sum, 4 * way);
}

// Where a quadrant's lanes swap one value. Reads must be fenced from writes by __syncwarp().
template <int kThreads>
class Swap {
public:
    __device__ void put(Sums sums) { sums_[threadIdx.x % 4][threadIdx.x / 4] = sums; }

    [[nodiscard]] __device__ uint32_t of_region(int in_quadrant) const {
        return sums_[in_quadrant][threadIdx.x / 4].at[joined_candidate()];
    }

private:
    Sums sums_[4][kThreads / 4 + 2]; // The padding spreads a warp's writes over the banks.
};

// The least keys of a thread block. Joined PUs have the first slots.
template <class Metric, int kJoinedSlots, int kSlots>
struct KeyTable {
    __device__ void clear(int slot) {
        if (slot < kJoinedSlots)
            joined[slot] = ~typename Metric::JoinedKey{0};
        own[slot] = ~typename Metric::Key{0};
    }
    __device__ WideKey operator[](int slot) const {
        return slot < kJoinedSlots ? joined[slot] : own[slot];
    }

    typename Metric::JoinedKey joined[kJoinedSlots + 1]; // No array may be empty.
    typename Metric::Key own[kSlots];
};

} // namespace bw::me::cuda
