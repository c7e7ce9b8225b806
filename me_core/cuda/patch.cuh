// How the exhaustive kernel shares out candidates.
//
// A thread block searches one CTU, a patch of candidates at a time. Its 256 threads form 16
// workers of 16 lanes. A worker goes down a column of the patch, two candidates a step, and each
// of its lanes measures one 16x16 region of the CTU.
#pragma once

#include "me_core/passes/exhaustive.h"

namespace bw::me::cuda {

constexpr int kRegionSize = 16;
constexpr int kRegions = 16; // In z-order, so that a CU's regions are neighbours in the warp.
constexpr int kWorkers = 16;
constexpr int kSearchThreads = kRegions * kWorkers;

__device__ inline int region_index() {
    return static_cast<int>(threadIdx.x) % kRegions;
}

__device__ inline int worker_index() {
    return static_cast<int>(threadIdx.x) / kRegions;
}

// A value for each of two candidates, one above the other.
template <class T>
struct __align__(2 * sizeof(T)) Pair {
    T upper, lower;

    __device__ Pair operator+(Pair other) const {
        return {upper + other.upper, lower + other.lower};
    }
    __device__ Pair operator-(Pair other) const {
        return {upper - other.upper, lower - other.lower};
    }
    __device__ Pair operator*(T factor) const { return {upper * factor, lower * factor}; }

    // The sum of this lane's and that of the lane whose region index differs by the bit `bit`.
    [[nodiscard]] __device__ Pair plus_lane(int bit) const {
        return *this + Pair{__shfl_xor_sync(~0U, upper, bit), __shfl_xor_sync(~0U, lower, bit)};
    }
};

// One worker's share of one round. It is equally long for all workers.
struct Run {
    int column, first_row, rows;
};

struct Patch {
    int x, y; // The top left candidate, in whole pixels.
    int columns, rows;

    [[nodiscard]] __device__ int rounds() const { return divide_up(columns, kWorkers); }

    // A round gives each worker a column. When fewer columns are left, as the 65th of range 32
    // always is, they are cut into pieces so that no worker idles. Pieces may overlap, which
    // changes no minimum. Runs are whole `strides`, and so may pass the patch's last row.
    [[nodiscard]] __device__ Run run(int round, int stride) const {
        const int left = min_int(columns - round * kWorkers, kWorkers);
        const int strides = divide_up(rows, stride);
        const int length = divide_up(strides, kWorkers / left);
        const int first = min_int(worker_index() / left * length, strides - length);
        return {column_in(round), first * stride, length * stride};
    }

    [[nodiscard]] __device__ int column_in(int round) const {
        const int left = columns - round * kWorkers;
        return round * kWorkers + (left < kWorkers ? worker_index() % left : worker_index());
    }
};

// A thread keeps a key for each of its PUs: the cost above a rank. A rank need only order the
// candidates that one thread meets, at most one a round in any row. That takes 10 bits, not the 21
// of a full rank, and is what lets the keys of an 8-bit SAD fit 32 bits at any range.
constexpr int kRoundBits = 3;
constexpr int kLocalRankBits = 10;

__device__ inline uint32_t local_rank(Patch patch, int column, int row) {
    const bool is_zero = patch.x + column == 0 && patch.y + row == 0;
    return is_zero ? 0 : 1 + (row << kRoundBits | column / kWorkers);
}

// The candidate_rank() of one of this thread's keys.
template <class Key>
__device__ uint32_t full_rank(Patch patch, Key key, int range) {
    const int place = static_cast<int>(key & ((1 << kLocalRankBits) - 1)) - 1;
    if (place < 0)
        return 0;
    return candidate_rank(patch.x + patch.column_in(place & ((1 << kRoundBits) - 1)),
                          patch.y + (place >> kRoundBits), range);
}

} // namespace bw::me::cuda
