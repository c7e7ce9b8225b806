// Keys: a cost above a rank, so that one minimum finds a PU's best candidate and settles ties.
//
// Both count within a patch only, which is what lets most keys fit 32 bits at any range and rate.
#pragma once

#include "me_core/cuda/patch.cuh"

#include <type_traits>

namespace bw::me::cuda {

using NarrowKey = uint32_t;
using WideKey = unsigned long long;

// For patches of `rows` rows, which may have one more. Rank 0 is the zero vector's.
__host__ __device__ constexpr int rank_bits(int rows) {
    int bits = 0;
    while ((rows + 1) * kMaxPatchColumns >> bits != 0)
        ++bits;
    return bits;
}

// Half of a key's room is for distortion, and half for the rate above the patch's least. A
// candidate with more rate than that cannot win, so it makes no difference how much more.
template <class Key>
__host__ __device__ constexpr Key cost_ceiling(int rows) {
    return Key{1} << (8 * sizeof(Key) - 1 - rank_bits(rows));
}

// The dearest rate of a SAD or a SATD, before that ceiling.
static_assert((uint64_t{kMaxRateWeight} << (kMaxSearchDepth - 8)) * kMaxVectorBits <= UINT32_MAX);

template <int kRows>
class PatchKeys {
public:
    static constexpr int kLocalRankBits = rank_bits(kRows);

    __device__ PatchKeys(const ExhaustivePass &pass, Patch patch, Vector predictor)
        : model_(pass.model), patch_(patch), predictor_(predictor) {
        const auto nearest = [](int quarters, int first, int count) {
            return clamp_int(((quarters + 2) >> 2) - first, 0, count - 1);
        };
        least_rate_ = rate(nearest(predictor.x, patch.x, patch.columns),
                           nearest(predictor.y, patch.y, patch.rows));
    }

    // A candidate's key at no distortion. Those below the patch get one that cannot win.
    template <class Key>
    [[nodiscard]] __device__ Key base(int column, int row) const {
        constexpr Key kCeiling = cost_ceiling<Key>(kRows);
        const Key extra = min(static_cast<Key>(rate(column, row) - least_rate_), kCeiling);
        const bool is_zero = patch_.x + column == 0 && patch_.y + row == 0;
        const uint32_t rank = is_zero ? 0 : 1 + row * kMaxPatchColumns + column;
        return row < patch_.rows ? extra << kLocalRankBits | rank : kCeiling << kLocalRankBits;
    }

    // The candidate_key() of a key that has won its patch.
    [[nodiscard]] __device__ uint64_t in_range(WideKey key, int range) const {
        const int place = static_cast<int>(key % (1U << kLocalRankBits)) - 1;
        const uint32_t rank = candidate_rank(patch_.x + place % kMaxPatchColumns,
                                             patch_.y + place / kMaxPatchColumns, range);
        return candidate_key((key >> kLocalRankBits) + least_rate_, place < 0 ? 0 : rank);
    }

private:
    [[nodiscard]] __device__ uint64_t rate(int column, int row) const {
        return rate_cost(model_, difference_bits(4 * (patch_.x + column) - predictor_.x) +
                                     difference_bits(4 * (patch_.y + row) - predictor_.y));
    }

    CostModel model_;
    Patch patch_;
    Vector predictor_;
    uint64_t least_rate_;
};

// A candidate's key at no distortion is the same for every PU, so a block's threads table them.
template <class Metric>
class Bases {
    using Key = typename Metric::Key;
    using JoinedKey = typename Metric::JoinedKey;

public:
    using Table = Stack<Key>[kMaxPatchColumns][kMaxPatchStacks];

    // The table is whole after a barrier. A thread stays in one stack, whose bits it counts once.
    __device__ Bases(const PatchKeys<Metric::kRows> &keys, Patch patch, int threads, Table &table)
        : keys_(keys), table_(table) {
        const int columns_at_once = threads / kMaxPatchStacks;
        const int stack = static_cast<int>(threadIdx.x % kMaxPatchStacks);
        const int first = static_cast<int>(threadIdx.x / kMaxPatchStacks);
        const int end = first < columns_at_once ? patch.columns : 0;
#pragma unroll 1
        for (int column = first; column < end; column += columns_at_once) {
            Stack<Key> bases;
            BW_UNROLL
            for (int row = 0; row < kStackSize; ++row)
                bases.at[row] = keys.template base<Key>(column, stack * kStackSize + row);
            table[column][stack] = bases;
        }
    }

    [[nodiscard]] __device__ Stack<Key> of_stack(int column, int stack) const {
        return table_[column][stack];
    }

    [[nodiscard]] __device__ JoinedKey joined(int column, int stack) const {
        if constexpr (std::is_same_v<Key, JoinedKey>)
            return table_[column][stack].at[joined_candidate()];
        else
            return keys_.template base<JoinedKey>(column, stack * kStackSize + joined_candidate());
    }

private:
    const PatchKeys<Metric::kRows> &keys_;
    const Table &table_;
};

// 2^kLocalRankBits and its negative. They come as kernel arguments, hidden from the compiler, so
// that a key is one multiply-add: shifts would take the pipe that SADs and minima already fill.
struct KeyScale {
    uint32_t up, down;
};

// The least key so far of each of a thread's PUs. Sums and keys are single, or stacks.
template <class Key, int kCount>
class LeastKeys {
public:
    __device__ explicit LeastKeys(KeyScale scale) : scale_(scale) {
        BW_UNROLL
        for (Key &key : keys_)
            key = ~Key{0};
    }

    template <class Sum, class Keys>
    __device__ Keys offer(int n, Sum sum, Keys base) {
        return keep(n, sum * Key{scale_.up} + base);
    }

    // The two PUs of a mode: `part`, and what it leaves of the CU whose keys are `whole`.
    template <class Sum, class Keys>
    __device__ void offer_split(int n, Sum part, Keys base, Keys whole) {
        const Keys first = offer(n, part, base);
        if constexpr (sizeof(Key) == sizeof(scale_.down))
            keep(n + 1, part * scale_.down + whole);
        else
            keep(n + 1, whole - first + base);
    }

    // Lowers each of the block's keys to this thread's.
    template <class SlotOf>
    __device__ void merge_into(Key *slots, const SlotOf &slot_of) const {
        BW_UNROLL
        for (int n = 0; n < kCount; ++n)
            atomicMin(slots + slot_of(n), keys_[n]);
    }

private:
    __device__ Key keep(int n, Key key) {
        keys_[n] = min(keys_[n], key);
        return key;
    }

    // From Hopper on, a minimum of three is one instruction.
    __device__ Stack<Key> keep(int n, Stack<Key> keys) {
        keys_[n] = min(min(keys_[n], keys.at[0]), keys.at[1]);
        keys_[n] = min(min(keys_[n], keys.at[2]), keys.at[3]);
        return keys;
    }

    KeyScale scale_;
    Key keys_[kCount];
};

} // namespace bw::me::cuda
