// How the exhaustive kernel shares out candidates.
//
// A thread block searches one candidate tile, a rectangle of one CTU's candidates. Its threads form
// 8 or 16 workers of 16 lanes. A worker goes down a column of candidates, a stack of four at each
// step, and each of its lanes measures one 16x16 region of the CTU.
#pragma once

#include "me_core/passes/exhaustive.h"

namespace bw::me::cuda {

constexpr int kRegionSize = 16;
constexpr int kRegionCells = kRegionSize / kCellSize; // Along a side.
constexpr int kRegions = 16; // In z-order, so that a CU's regions are neighbours in the warp.

// A multiprocessor's registers hold 16 workers. They form two narrow thread blocks, so that one
// searches while the other loads, or one wide block if shared memory has room for only one window.
constexpr int kNarrowThreads = 8 * kRegions;
constexpr int kWideThreads = 16 * kRegions;

__device__ inline int region_index() {
    return static_cast<int>(threadIdx.x % kRegions);
}

__device__ inline int worker_index() {
    return static_cast<int>(threadIdx.x / kRegions);
}

// Of the four 32x32 quadrants, in raster order.
__device__ inline int quadrant_index() {
    return region_index() / 4;
}

// Where the block's CTU and the lane's region lie in the picture.
__device__ inline int ctu_left() {
    return static_cast<int>(blockIdx.x) * kCtuSize;
}

__device__ inline int ctu_top() {
    return static_cast<int>(blockIdx.y) * kCtuSize;
}

__device__ inline int region_left() {
    return ctu_left() + z_order_x(region_index()) * kRegionSize;
}

__device__ inline int region_top() {
    return ctu_top() + z_order_y(region_index()) * kRegionSize;
}

// A value for each of four candidates or rows, one below another.
constexpr int kStackSize = 4;

template <class T>
struct __align__(16) Stack {
    T at[kStackSize];

    __device__ Stack operator+(Stack other) const {
        return {at[0] + other.at[0], at[1] + other.at[1], at[2] + other.at[2], at[3] + other.at[3]};
    }
    __device__ Stack operator-(Stack other) const {
        return {at[0] - other.at[0], at[1] - other.at[1], at[2] - other.at[2], at[3] - other.at[3]};
    }
    template <class Factor>
    __device__ auto operator*(Factor factor) const -> Stack<decltype(at[0] * factor)> {
        return {at[0] * factor, at[1] * factor, at[2] * factor, at[3] * factor};
    }
};

// The candidate of a stack for which this lane finds the PUs that are larger than a region.
__device__ inline int joined_candidate() {
    return region_index() % kStackSize;
}

// One worker's share of one round, in stacks. It is equally long for all workers.
struct Run {
    int column, first, length;
};

// A candidate tile's usual size. 2 * range + 1 is odd, so the first along each side has one more.
constexpr int kCandidateColumns = 32;
constexpr int kCandidateRows = 32;
constexpr int kMaxCandidateColumns = kCandidateColumns + 1;
constexpr int kMaxStacks = kCandidateRows / kStackSize + 1;

struct CandidateTile {
    int x, y; // The top left candidate, in whole pixels.
    int columns, rows;

    [[nodiscard]] __device__ int stacks() const { return divide_up(rows, kStackSize); }
    [[nodiscard]] __device__ int rounds(int workers) const { return divide_up(columns, workers); }

    // A round gives each worker a column of `height` stacks. When fewer columns are left, they are
    // cut into parts so that no worker idles. Parts may overlap, which changes no minimum.
    template <int kWorkers>
    [[nodiscard]] __device__ Run run(int round, int height) const {
        const int left = columns - round * kWorkers;
        if (left >= kWorkers)
            return {round * kWorkers + worker_index(), 0, height};
        const int log2_parts = floor_log2(kWorkers) - floor_log2(2 * left - 1);
        const int length = ((height - 1) >> log2_parts) + 1;
        const int part = worker_index() & ((1 << log2_parts) - 1);
        return {min_int(round * kWorkers + (worker_index() >> log2_parts), columns - 1),
                min_int(part * length, height - length), length};
    }
};

// How a search range is cut into candidate tiles of `rows` rows.
struct CandidateTiling {
    int range, rows;

    [[nodiscard]] __host__ __device__ int across() const {
        return divide_up(2 * range, kCandidateColumns);
    }
    [[nodiscard]] int count() const { return across() * divide_up(2 * range, rows); }

    [[nodiscard]] __device__ CandidateTile at(int index) const {
        const auto edge = [&](int place, int size) {
            return place == 0 ? -range : min_int(place * size - range, range) + 1;
        };
        const int column = index % across();
        const int row = index / across();
        const int x = edge(column, kCandidateColumns);
        const int y = edge(row, rows);
        return {x, y, edge(column + 1, kCandidateColumns) - x, edge(row + 1, rows) - y};
    }
};

} // namespace bw::me::cuda
