// Folds: how a lane's 16 cell distortions become the least key of each PU that it looks after.
//
// A fold's take() gets cells(row, column, sum), which adds one cell to a running sum, and slot(n)
// says where the key of register n belongs.
#pragma once

#include "me_core/cuda/patch.cuh"

namespace bw::me::cuda {

constexpr int kNowhere = kTreeSlots; // The slot of a key that is no PU's.

// 2^kLocalRankBits and its negative. They come as kernel arguments, hidden from the compiler, so
// that a key is one multiply-add: shifts would take the pipe that SADs and minima already fill.
struct KeyScale {
    uint32_t up = 1U << kLocalRankBits;
    uint32_t down = 0U - (1U << kLocalRankBits);
};

template <class Key, int kCount>
class LeastKeys {
public:
    static constexpr int kKeys = kCount;

    __device__ explicit LeastKeys(KeyScale scale) : scale_(scale) {
        BW_UNROLL
        for (Key &key : keys_)
            key = ~Key{0};
    }

    [[nodiscard]] __device__ Key key(int n) const { return keys_[n]; }

protected:
    // `rates` are the candidates' keys at no distortion.
    template <class Sum>
    __device__ Pair<Key> offer(int n, Pair<Sum> sum, Pair<Key> rates) {
        return keep(n, Pair<Key>{sum.upper, sum.lower} * scale_.up + rates);
    }

    // The two PUs of a mode: `part`, and what it leaves of the CU whose keys are `whole`.
    template <class Sum>
    __device__ void offer_split(int n, Pair<Sum> part, Pair<Key> rates, Pair<Key> whole) {
        offer(n, part, rates);
        const Pair<Key> wide{part.upper, part.lower};
        keep(n + 1, sizeof(Key) == 4 ? wide * scale_.down + whole : whole - wide * scale_.up);
    }

private:
    __device__ Pair<Key> keep(int n, Pair<Key> keys) {
        keys_[n] = min(min(keys_[n], keys.upper), keys.lower); // One instruction from Hopper on.
        return keys;
    }

    KeyScale scale_;
    Key keys_[kCount];
};

// A lane has all PUs of its region's five CUs, and seven of each of the two CUs that it is part of.
constexpr int kSharedCuKeys = 7;
constexpr int kTreeKeys = 4 * kPusPerSmallCu + kPusPerLargeCu + 2 * kSharedCuKeys;

template <class Key>
class TreeFold : public LeastKeys<Key, kTreeKeys> {
public:
    __device__ TreeFold(KeyScale scale, const Layout & /*layout*/)
        : LeastKeys<Key, kTreeKeys>(scale) {}

    template <class Sum, class Cells>
    __device__ void take(const Cells &cells, Pair<Key> rates) {
        Halves<Sum> cu[4];
        BW_UNROLL
        for (int i = 0; i < 4; ++i)
            cu[i] = take_8x8<Sum>(cells, i, rates);
        take_32x32_and_64x64(take_16x16(cu, rates), rates);
    }

    [[nodiscard]] __device__ int slot(int n) const {
        const int region = region_index();
        if (n < k16x16)
            return first_slot_of_cu(kLargeCus + 4 * region) + n;
        if (n < k32x32)
            return first_slot_of_cu(first_cu_of_depth(2) + region) + n - k16x16;
        if (n < k64x64)
            return first_slot_of_cu(1 + region / 4) +
                   shared_pu(n - k32x32, region & 1, region >> 1 & 1);
        // Of the four bands of 16 rows or columns, only the outer two are PUs.
        const int band = n - k64x64 < 5 ? z_order_y(region) : z_order_x(region);
        if (n - k64x64 >= 3 && (band == 1 || band == 2))
            return kNowhere;
        return shared_pu(n - k64x64, region >> 2 & 1, region >> 3);
    }

private:
    // Where each size of CU starts among the keys.
    static constexpr int k16x16 = 4 * kPusPerSmallCu;
    static constexpr int k32x32 = k16x16 + kPusPerLargeCu;
    static constexpr int k64x64 = k32x32 + kSharedCuKeys;

    template <class Sum>
    struct Halves {
        Pair<Sum> whole, top, left;
    };

    // One sum runs through the four cells, and passes the top half on its way.
    template <class Sum, class Cells>
    __device__ Halves<Sum> take_8x8(const Cells &cells, int cu, Pair<Key> rates) {
        const int row = cu / 2 * 2;
        const int column = cu % 2 * 2;
        const Pair<Sum> one = cells(row, column, Pair<Sum>{0, 0});
        const Pair<Sum> two = cells(row, column + 1, one);
        const Pair<Sum> three = cells(row + 1, column, two);
        const Halves<Sum> sums{cells(row + 1, column + 1, three), two, one + three - two};

        const int n = cu * kPusPerSmallCu;
        const Pair<Key> whole = this->offer(n, sums.whole, rates);
        this->offer_split(n + 1, sums.top, rates, whole);
        this->offer_split(n + 3, sums.left, rates, whole);
        return sums;
    }

    template <class Sum>
    __device__ Halves<Sum> take_16x16(const Halves<Sum> (&cu)[4], Pair<Key> rates) {
        const Pair<Sum> top = cu[0].whole + cu[1].whole;
        const Pair<Sum> left = cu[0].whole + cu[2].whole;
        const Halves<Sum> sums{top + cu[2].whole + cu[3].whole, top, left};

        const Pair<Key> whole = this->offer(k16x16, sums.whole, rates);
        this->offer_split(k16x16 + 1, top, rates, whole);
        this->offer_split(k16x16 + 3, left, rates, whole);
        this->offer_split(k16x16 + 5, cu[0].top + cu[1].top, rates, whole);
        this->offer_split(k16x16 + 7, top + cu[2].top + cu[3].top, rates, whole);
        this->offer_split(k16x16 + 9, cu[0].left + cu[2].left, rates, whole);
        this->offer_split(k16x16 + 11, left + cu[1].left + cu[3].left, rates, whole);
        return sums;
    }

    // Bits 1 and 4 of a region's index lead sideways, and bits 2 and 8 up or down.
    template <class Sum>
    __device__ void take_32x32_and_64x64(Halves<Sum> own, Pair<Key> rates) {
        const int region = region_index();
        const Pair<Sum> outer_rows = region & 2 ? own.whole - own.top : own.top;
        const Pair<Sum> outer_columns = region & 1 ? own.whole - own.left : own.left;
        const Pair<Sum> rows = own.whole.plus_lane(1);
        const Pair<Sum> columns = own.whole.plus_lane(2);
        const Pair<Sum> quarter = rows.plus_lane(2);
        take_shared(k32x32, rates, quarter, rows, columns, outer_rows.plus_lane(1),
                    outer_columns.plus_lane(2));

        const Pair<Sum> half = quarter.plus_lane(4);
        take_shared(k64x64, rates, half.plus_lane(8), half, quarter.plus_lane(8), rows.plus_lane(4),
                    columns.plus_lane(8));
    }

    // A CU, the two halves that this lane lies in, and the two quarter strips on its sides.
    template <class Sum>
    __device__ void take_shared(int n, Pair<Key> rates, Pair<Sum> all, Pair<Sum> half_rows,
                                Pair<Sum> half_columns, Pair<Sum> strip_rows,
                                Pair<Sum> strip_columns) {
        const Pair<Key> whole = this->offer(n, all, rates);
        this->offer(n + 1, half_rows, rates);
        this->offer(n + 2, half_columns, rates);
        this->offer_split(n + 3, strip_rows, rates, whole);
        this->offer_split(n + 5, strip_columns, rates, whole);
    }

    // The PU behind key `n` of take_shared(), for a lane in that quadrant of the CU.
    __device__ static int shared_pu(int n, int right, int bottom) {
        const int pus[kSharedCuKeys] = {0,          1 + bottom,    3 + right, 5 + 3 * bottom,
                                        6 + bottom, 9 + 3 * right, 10 + right};
        return pus[n];
    }
};

// Grids of 4x4 and 8x8. The padded edge cuts none of their blocks.
template <class Key, int kBlock>
class SmallGridFold : public LeastKeys<Key, kRegionSize * kRegionSize / (kBlock * kBlock)> {
public:
    __device__ SmallGridFold(KeyScale scale, const Layout & /*layout*/)
        : LeastKeys<Key, kAcross * kAcross>(scale) {}

    template <class Sum, class Cells>
    __device__ void take(const Cells &cells, Pair<Key> rates) {
        constexpr int kCells = kBlock / kCellSize;
        BW_UNROLL
        for (int n = 0; n < kAcross * kAcross; ++n) {
            Pair<Sum> sum{0, 0};
            BW_UNROLL
            for (int i = 0; i < kCells * kCells; ++i)
                sum = cells(n / kAcross * kCells + i / kCells, n % kAcross * kCells + i % kCells,
                            sum);
            this->offer(n, sum, rates);
        }
    }

    [[nodiscard]] __device__ int slot(int n) const {
        const int x = z_order_x(region_index()) * kAcross + n % kAcross;
        const int y = z_order_y(region_index()) * kAcross + n / kAcross;
        return y * (kCtuSize / kBlock) + x;
    }

private:
    static constexpr int kAcross = kRegionSize / kBlock;
};

// Grids of 16x16 and up, whose blocks leave out the tiles beyond the padded edge.
template <class Key>
class LargeGridFold : public LeastKeys<Key, 1> {
public:
    __device__ LargeGridFold(KeyScale scale, const Layout &layout)
        : LeastKeys<Key, 1>(scale), regions_across_(layout.block / kRegionSize) {
        const int x = blockIdx.x * kCtuSize + z_order_x(region_index()) * kRegionSize;
        const int y = blockIdx.y * kCtuSize + z_order_y(region_index()) * kRegionSize;
        BW_UNROLL
        for (int tile = 0; tile < 4; ++tile)
            counts_[tile] = max_int(x + tile % 2 * kTileSize - layout.width,
                                    y + tile / 2 * kTileSize - layout.height) < 0;
    }

    template <class Sum, class Cells>
    __device__ void take(const Cells &cells, Pair<Key> rates) {
        Pair<Sum> block{0, 0};
        BW_UNROLL
        for (int tile = 0; tile < 4; ++tile) {
            Pair<Sum> sum{0, 0};
            BW_UNROLL
            for (int i = 0; i < 4; ++i)
                sum = cells(tile / 2 * 2 + i / 2, tile % 2 * 2 + i % 2, sum);
            block = block + sum * counts_[tile];
        }
        if (regions_across_ >= 2)
            block = block.plus_lane(1).plus_lane(2);
        if (regions_across_ == 4)
            block = block.plus_lane(4).plus_lane(8);
        this->offer(0, block, rates);
    }

    [[nodiscard]] __device__ int slot(int /*n*/) const {
        const int x = z_order_x(region_index()) / regions_across_;
        const int y = z_order_y(region_index()) / regions_across_;
        return y * (kCtuSize / kRegionSize / regions_across_) + x;
    }

private:
    int regions_across_;
    uint32_t counts_[4]; // 1 or 0.
};

} // namespace bw::me::cuda
