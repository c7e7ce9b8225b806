// Folds: how a lane's 16 cell distortions become the least key of each PU that it looks after.
//
// A fold's take() gets a scanner's cells, and the stack's keys at no distortion. PUs larger than a
// region are joined: the four lanes of a 32x32 quadrant swap their sums, and each goes on with one
// candidate of the stack. merge() then leaves the block's least keys in a table.
#pragma once

#include "me_core/cuda/metrics.cuh"

namespace bw::me::cuda {

// The value of the lane that joins the same candidate in another quadrant, given as the bits in
// which their indices differ.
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
    Sums sums_[4][kThreads / 4 + 2]; // The two more spread a warp's writes over the banks.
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
