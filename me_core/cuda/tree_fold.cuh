// The fold for all 593 PUs of the tree.
#pragma once

#include "me_core/cuda/fold.cuh"

namespace bw::me::cuda {

// The distortions of a CU, and of two of its halves.
template <class Sum>
struct Halves {
    Sum whole, top, left;
};

template <class Metric, int kThreads>
class TreeFold {
    using Key = typename Metric::Key;
    using JoinedKey = typename Metric::JoinedKey;
    using JoinedSum = typename Metric::JoinedSum;

public:
    using Table = KeyTable<Metric, (1 + 4) * kPusPerLargeCu, kTreeSlots>;
    // Turing has no room for three Swaps of a wide block, so the three sums take turns in one.
    using Swaps =
        std::conditional_t<kThreads == kWideThreads, Swap<kThreads>, Halves<Swap<kThreads>>>;

    __device__ TreeFold(KeyScale scale, const Layout & /*layout*/, Swaps &swaps)
        : small_(scale), region_(scale), quadrant_(scale), ctu_(scale), swaps_(swaps) {}

    template <class Cells>
    __device__ void take(const Cells &cells, Stack<Key> bases, JoinedKey joined_base) {
        Halves<Sums> cus[4];
        BW_UNROLL
        for (const int cu : {0, 2, 1, 3}) // By columns, which share rows of the reference.
            cus[cu] = take_8x8(cells, cu, bases);
        const Halves<Sums> region = take_cu(region_, cus, bases);

        Halves<JoinedSum> regions[4];
        if constexpr (kThreads == kWideThreads) {
            swap_in_turn(region.whole, regions, &Halves<JoinedSum>::whole);
            swap_in_turn(region.top, regions, &Halves<JoinedSum>::top);
            swap_in_turn(region.left, regions, &Halves<JoinedSum>::left);
        } else {
            __syncwarp();
            swaps_.whole.put(region.whole);
            swaps_.top.put(region.top);
            swaps_.left.put(region.left);
            __syncwarp();
            BW_UNROLL
            for (int i = 0; i < 4; ++i)
                regions[i] = {swaps_.whole.of_region(i), swaps_.top.of_region(i),
                              swaps_.left.of_region(i)};
        }
        take_64x64(take_cu(quadrant_, regions, joined_base), joined_base);
    }

    __device__ void merge(Table &table) const {
        const int region = region_index();
        const auto in_order = [](int n) { return n; };
        small_.merge_into(table.own + first_slot_of_cu(kLargeCus + 4 * region), in_order);
        region_.merge_into(table.own + first_slot_of_cu(first_cu_of_depth(2) + region), in_order);
        quadrant_.merge_into(table.joined + first_slot_of_cu(1 + quadrant_index()), in_order);
        ctu_.merge_into(table.joined, [](int n) {
            const int far = quadrant_index() % 2; // The side is the right or the bottom.
            const int strips = takes_rows() ? 5 : 9;
            const int pus[kCtuKeys] = {0, (takes_rows() ? 1 : 3) + far, strips + 3 * far,
                                       strips + 1 + far};
            return pus[n];
        });
    }

private:
    // Each quadrant handles the side of the CTU that it shares with the next quadrant clockwise.
    // Its keys are for the whole CTU, the half and the quarter at that side, and the other 3/4.
    static constexpr int kCtuKeys = 4;

    __device__ static bool takes_rows() { return quadrant_index() % 3 == 0; }

    __device__ void swap_in_turn(Sums own, Halves<JoinedSum> (&regions)[4],
                                 JoinedSum Halves<JoinedSum>::*part) {
        __syncwarp();
        swaps_.put(own);
        __syncwarp();
        BW_UNROLL
        for (int i = 0; i < 4; ++i)
            regions[i].*part = swaps_.of_region(i);
    }

    // Each half's running sum starts with its left cell, so the left half costs one more addition.
    template <class Cells>
    __device__ Halves<Sums> take_8x8(const Cells &cells, int cu, Stack<Key> bases) {
        const int row = cu / 2 * 2;
        const int column = cu % 2 * 2;
        const Sums top_left = cells(row, column, Sums{});
        const Sums top = cells(row, column + 1, top_left);
        const Sums bottom_left = cells(row + 1, column, Sums{});
        const Sums bottom = cells(row + 1, column + 1, bottom_left);
        const Halves<Sums> sums{bottom + top, top, top_left + bottom_left};

        const int n = cu * kPusPerSmallCu;
        const Stack<Key> whole = small_.offer(n, sums.whole, bases);
        small_.offer_split(n + 1, sums.top, bases, whole);
        small_.offer_split(n + 3, sums.left, bases, whole);
        return sums;
    }

    // A 16x16 or 32x32 CU, from its four children.
    template <class Least, class Sum, class Keys>
    __device__ static Halves<Sum> take_cu(Least &least, const Halves<Sum> (&cu)[4], Keys bases) {
        const Sum top = cu[0].whole + cu[1].whole;
        const Sum left = cu[0].whole + cu[2].whole;
        const Halves<Sum> sums{top + cu[2].whole + cu[3].whole, top, left};

        const Keys whole = least.offer(0, sums.whole, bases);
        least.offer_split(1, top, bases, whole);
        least.offer_split(3, left, bases, whole);
        least.offer_split(5, cu[0].top + cu[1].top, bases, whole);
        least.offer_split(7, top + cu[2].top + cu[3].top, bases, whole);
        least.offer_split(9, cu[0].left + cu[2].left, bases, whole);
        least.offer_split(11, left + cu[1].left + cu[3].left, bases, whole);
        return sums;
    }

    __device__ void take_64x64(Halves<JoinedSum> own, JoinedKey base) {
        const JoinedSum outer_rows = quadrant_index() / 2 ? own.whole - own.top : own.top;
        const JoinedSum outer_columns = quadrant_index() % 2 ? own.whole - own.left : own.left;
        const JoinedSum for_own_side = takes_rows() ? outer_rows : outer_columns;
        const JoinedSum for_previous = takes_rows() ? outer_columns : outer_rows;
        const int next = takes_rows() ? kBeside : kAboveOrBelow;
        const JoinedSum half = own.whole + from_quadrant(next, own.whole);
        const JoinedSum quarter = for_own_side + from_quadrant(next, for_previous);
        const JoinedKey whole =
            ctu_.offer(0, half + from_quadrant(kBeside | kAboveOrBelow, half), base);
        ctu_.offer(1, half, base);
        ctu_.offer_split(2, quarter, base, whole);
    }

    LeastKeys<Key, 4 * kPusPerSmallCu> small_;
    LeastKeys<Key, kPusPerLargeCu> region_;
    LeastKeys<JoinedKey, kPusPerLargeCu> quadrant_;
    LeastKeys<JoinedKey, kCtuKeys> ctu_;
    Swaps &swaps_;
};

} // namespace bw::me::cuda
