// A key is a cost in its high bits and a candidate's rank in its low bits, so that one minimum
// finds a PU's best candidate and settles ties. Rates and ranks count within one candidate tile,
// so that most keys fit 32 bits at any range and rate.
#pragma once

#include "me_core/cuda/candidate_tile.cuh"

#include <type_traits>

namespace bw::me::cuda {

using NarrowKey = uint32_t;
using WideKey = unsigned long long;

// For candidate tiles of up to `rows` + 1 rows. Rank 0 is the zero vector's.
__host__ __device__ constexpr int rank_bits(int rows) {
    int bits = 0;
    while ((rows + 1) * kMaxCandidateColumns >> bits != 0)
        ++bits;
    return bits;
}

// Half of a key's range is for distortion, and half for the rate above the least in the candidate
// tile. A candidate with more rate than that cannot win, so its rate is clamped.
template <class Key>
__host__ __device__ constexpr Key cost_ceiling(int rows) {
    return Key{1} << (8 * sizeof(Key) - 1 - rank_bits(rows));
}

// Before it is clamped, the greatest rate of a SAD or a SATD fits 32 bits.
static_assert((uint64_t{kMaxRateWeight} << (kMaxSearchDepth - 8)) * kMaxVectorBits <= UINT32_MAX);

template <int kRows>
class CandidateKeys {
public:
    static constexpr int kLocalRankBits = rank_bits(kRows);

    __device__ CandidateKeys(const ExhaustivePass &pass, CandidateTile candidates, Vector predictor)
        : model_(pass.model), candidates_(candidates), predictor_(predictor) {
        const auto nearest = [](int quarters, int first, int count) {
            return clamp_int(((quarters + 2) >> 2) - first, 0, count - 1);
        };
        least_rate_ = rate(nearest(predictor.x, candidates.x, candidates.columns),
                           nearest(predictor.y, candidates.y, candidates.rows));
    }

    // A candidate's key at no distortion. Rows below the candidate tile get a key that cannot win.
    template <class Key>
    [[nodiscard]] __device__ Key base(int column, int row) const {
        constexpr Key kCeiling = cost_ceiling<Key>(kRows);
        const Key extra = min(static_cast<Key>(rate(column, row) - least_rate_), kCeiling);
        const bool is_zero = candidates_.x + column == 0 && candidates_.y + row == 0;
        const uint32_t rank = is_zero ? 0 : 1 + row * kMaxCandidateColumns + column;
        return row < candidates_.rows ? extra << kLocalRankBits | rank : kCeiling << kLocalRankBits;
    }

    // Converts a key that has won its candidate tile to the candidate_key() of the whole range.
    [[nodiscard]] __device__ uint64_t in_range(WideKey key, int range) const {
        const int place = static_cast<int>(key % (1U << kLocalRankBits)) - 1;
        const uint32_t rank = candidate_rank(candidates_.x + place % kMaxCandidateColumns,
                                             candidates_.y + place / kMaxCandidateColumns, range);
        return candidate_key((key >> kLocalRankBits) + least_rate_, place < 0 ? 0 : rank);
    }

private:
    [[nodiscard]] __device__ uint64_t rate(int column, int row) const {
        return rate_cost(model_, difference_bits(4 * (candidates_.x + column) - predictor_.x) +
                                     difference_bits(4 * (candidates_.y + row) - predictor_.y));
    }

    CostModel model_;
    CandidateTile candidates_;
    Vector predictor_;
    uint64_t least_rate_;
};

// A candidate's key at no distortion is the same for every PU, so it is kept in a shared table.
template <class Metric>
class Bases {
    using Key = typename Metric::Key;
    using JoinedKey = typename Metric::JoinedKey;

public:
    using Table = Stack<Key>[kMaxCandidateColumns][kMaxStacks];

    // Fills the table; a barrier must follow. Each thread keeps to one stack's rows.
    __device__ Bases(const CandidateKeys<Metric::kRows> &keys, CandidateTile candidates,
                     int threads, Table &table)
        : keys_(keys), table_(table) {
        const int columns_at_once = threads / kMaxStacks;
        const int stack = static_cast<int>(threadIdx.x % kMaxStacks);
        const int first = static_cast<int>(threadIdx.x / kMaxStacks);
        const int end = first < columns_at_once ? candidates.columns : 0;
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
    const CandidateKeys<Metric::kRows> &keys_;
    const Table &table_;
};

// 2^kLocalRankBits and its negative. As kernel arguments they are hidden from the compiler, so that
// a key takes one multiply-add. Shifts would use the pipe that SADs and minima already fill.
struct KeyScale {
    uint32_t up, down;
};

// The least key so far of each of a thread's PUs. Sum and Keys are single values or Stacks.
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

    // Offers both PUs of a partition mode: `part`, and the rest of the CU whose keys are `whole`.
    template <class Sum, class Keys>
    __device__ void offer_split(int n, Sum part, Keys base, Keys whole) {
        const Keys first = offer(n, part, base);
        if constexpr (sizeof(Key) == sizeof(scale_.down))
            keep(n + 1, part * scale_.down + whole);
        else
            keep(n + 1, whole - first + base);
    }

    // Merges this thread's keys into the thread block's.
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
