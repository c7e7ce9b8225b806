// The folds for fixed grids.
#pragma once

#include "me_core/cuda/fold.cuh"

namespace bw::me::cuda {

// Sums a square of kSide x kSide cells. (x, y) counts in such squares.
template <int kSide, class Cells>
__device__ Sums sum_square(const Cells &cells, int x, int y) {
    Sums sums{};
    BW_UNROLL
    for (int i = 0; i < kSide * kSide; ++i)
        sums = cells(y * kSide + i % kSide, x * kSide + i / kSide, sums);
    return sums;
}

// Sums a region without its 8x8 tiles beyond the padded edge, where a grid's blocks are clipped.
class ClippedRegion {
public:
    __device__ explicit ClippedRegion(const Layout &layout) {
        const int x = region_left();
        const int y = region_top();
        BW_UNROLL
        for (int tile = 0; tile < 4; ++tile) {
            counts_[tile] = max_int(x + tile / 2 * kTileSize - layout.width,
                                    y + tile % 2 * kTileSize - layout.height) < 0;
            asm("" : "+r"(counts_[tile])); // Forces a multiplication, not a select: see KeyScale.
        }
    }

    template <class Cells>
    [[nodiscard]] __device__ Sums sum(const Cells &cells) const {
        Sums sums{};
        BW_UNROLL
        for (int tile = 0; tile < 4; ++tile)
            sums = sum_square<2>(cells, tile / 2, tile % 2) * counts_[tile] + sums;
        return sums;
    }

private:
    uint32_t counts_[4]; // 1 or 0.
};

// Grids of 4x4 to 16x16.
template <class Metric, int kBlock>
class SmallGridFold {
    using Key = typename Metric::Key;
    static constexpr int kAcross = kRegionSize / kBlock;

public:
    using Table = KeyTable<Metric, 0, kRegions * kAcross * kAcross>;
    struct Swaps {};

    __device__ SmallGridFold(KeyScale scale, const Layout &layout, Swaps & /*swaps*/)
        : least_(scale), region_(layout) {}

    template <class Cells>
    __device__ void take(const Cells &cells, Stack<Key> bases, WideKey /*joined_base*/) {
        if constexpr (kBlock == kRegionSize) {
            least_.offer(0, region_.sum(cells), bases);
        } else {
            BW_UNROLL
            for (int n = 0; n < kAcross * kAcross; ++n)
                least_.offer(n, sum_square<kBlock / kCellSize>(cells, n / kAcross, n % kAcross),
                             bases);
        }
    }

    __device__ void merge(Table &table) const {
        least_.merge_into(table.own, [](int n) {
            const int x = z_order_x(region_index()) * kAcross + n / kAcross;
            const int y = z_order_y(region_index()) * kAcross + n % kAcross;
            return y * (kCtuSize / kBlock) + x;
        });
    }

private:
    LeastKeys<Key, kAcross * kAcross> least_;
    ClippedRegion region_;
};

// Grids of 32x32 and 64x64.
template <class Metric, int kThreads>
class LargeGridFold {
    using JoinedKey = typename Metric::JoinedKey;

public:
    using Table = KeyTable<Metric, 4, 4>;
    using Swaps = Swap<kThreads>;

    __device__ LargeGridFold(KeyScale scale, const Layout &layout, Swaps &swap)
        : least_(scale), region_(layout), is_whole_ctu_(layout.block == kCtuSize), swap_(swap) {}

    template <class Cells>
    __device__ void take(const Cells &cells, Stack<typename Metric::Key> /*bases*/,
                         JoinedKey joined_base) {
        const Sums region = region_.sum(cells);
        __syncwarp();
        swap_.put(region);
        __syncwarp();
        typename Metric::JoinedSum sum = 0;
        BW_UNROLL
        for (int i = 0; i < 4; ++i)
            sum += swap_.of_region(i);
        if (is_whole_ctu_) {
            sum += from_quadrant(kBeside, sum);
            sum += from_quadrant(kAboveOrBelow, sum);
        }
        least_.offer(0, sum, joined_base);
    }

    __device__ void merge(Table &table) const {
        least_.merge_into(table.joined,
                          [&](int /*n*/) { return is_whole_ctu_ ? 0 : quadrant_index(); });
    }

private:
    LeastKeys<JoinedKey, 1> least_;
    ClippedRegion region_;
    bool is_whole_ctu_;
    Swaps &swap_;
};

} // namespace bw::me::cuda
