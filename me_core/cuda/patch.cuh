// How the exhaustive kernel shares out candidates.
//
// A thread block searches one CTU, a patch of candidates at a time. Its 128 threads form 8
// workers of 16 lanes. A worker goes down a column of the patch, two candidates a step, and each
// of its lanes measures one 16x16 region of the CTU.
#pragma once

#include "me_core/passes/exhaustive.h"

namespace bw::me::cuda {

constexpr int kRegionSize = 16;
constexpr int kRegions = 16; // In z-order, so that a CU's regions are neighbours in the warp.
constexpr int kWorkers = 8;  // So that two blocks share a multiprocessor, out of step.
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
// of a candidate_rank(), and is what lets the keys of an 8-bit SAD fit 32 bits at any range.
constexpr int kMaxRounds = 9;
constexpr int kLocalRankBits = 10;

// 0 is the zero vector.
__device__ inline uint32_t local_rank(Patch patch, int column, int row) {
    const bool is_zero = patch.x + column == 0 && patch.y + row == 0;
    return is_zero ? 0 : (row + 1) * kMaxRounds + column / kWorkers;
}

// Orders the whole patch, given the rank in one of this thread's keys.
__device__ inline uint32_t patch_rank(Patch patch, uint32_t local) {
    const int last = patch.rounds() - 1;
    const bool in_last_round = local % kMaxRounds == static_cast<uint32_t>(last);
    return local * kWorkers + (in_last_round ? patch.column_in(last) % kWorkers : worker_index());
}

__device__ inline uint32_t picture_rank(Patch patch, uint32_t rank_in_patch, int range) {
    const int row = static_cast<int>(rank_in_patch / (kMaxRounds * kWorkers)) - 1;
    const int column = static_cast<int>(rank_in_patch % (kMaxRounds * kWorkers));
    return row < 0 ? 0 : candidate_rank(patch.x + column, patch.y + row, range);
}

} // namespace bw::me::cuda
