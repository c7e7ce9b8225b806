// Metrics: how a cell's distortion is measured for a stack of candidates at once.
//
// A metric has add_cell(), which adds a cell's distortions to running sums, and the members of
// MetricDefaults.
#pragma once

#include "me_core/cuda/keys.cuh"
#include "me_core/cuda/packed.cuh"
#include "me_core/cuda/window.cuh"

namespace bw::me::cuda {

using Sums = Stack<uint32_t>;

constexpr uint32_t kMaxSample = (1U << kMaxSearchDepth) - 1;

struct MetricDefaults {
    using Key = WideKey;        // For PUs within a region.
    using JoinedKey = WideKey;  // For larger PUs.
    using JoinedSum = uint32_t; // A larger PU's distortion.
    static constexpr int kRows = kCandidateRows;
    // Whether the instruction cache has room for more than one copy of a step.
    static constexpr bool kHasShortStep = false;

    // For PairScanner: the form in which it stages two samples, and half a current cell.
    __device__ static uint32_t stage_pair(uint32_t first, uint32_t second) {
        return first | second << 16;
    }
    __device__ static Words stage_current(Words pairs) { return pairs; }
};

// For a distortion that is a sum over words: `add(current, reference, sum)`.
template <class Add>
__device__ Sums add_words(Words current, Strip reference, Sums sums, const Add &add) {
    BW_UNROLL
    for (int i = 0; i < kStackSize; ++i) {
        BW_UNROLL
        for (int row = 0; row < kCellSize; ++row)
            sums.at[i] = add(current.at[row], reference[row + i], sums.at[i]);
    }
    return sums;
}

struct ByteSad : MetricDefaults {
    using Key = NarrowKey;
    using JoinedKey = NarrowKey;
    static constexpr bool kHasShortStep = true;
    static_assert(UINT8_MAX * kCtuSize * kCtuSize < cost_ceiling<Key>(kRows));

    __device__ static Sums add_cell(Words current, Strip reference, Sums sums) {
        return add_words(current, reference, sums, add_sad4);
    }
};

struct ByteSsd : MetricDefaults {
    __device__ static Sums add_cell(Words current, Strip reference, Sums sums) {
        return kHasByteDifferences ? by_differences(current, reference, sums)
                                   : by_products(current, reference, sums);
    }

private:
    __device__ static Sums by_differences(Words current, Strip reference, Sums sums) {
        return add_words(current, reference, sums, [](uint32_t a, uint32_t b, uint32_t sum) {
            const uint32_t differences = __vabsdiffu4(a, b);
            return __dp4a(differences, differences, sum);
        });
    }

    // (a - b)^2 = a^2 + b^2 - 2ab, and the candidates of a stack share most of their squares.
    __device__ static Sums by_products(Words current, Strip reference, Sums sums) {
        const auto add_products = [](uint32_t a, uint32_t b, uint32_t sum) {
            return __dp4a(a, b, sum);
        };
        const auto add_squares = [](uint32_t word, uint32_t sum) {
            return __dp4a(word, word, sum);
        };
        const Sums products = add_words(current, reference, Sums{}, add_products);

        uint32_t squares = 0;
        BW_UNROLL
        for (int row = 0; row < kCellSize; ++row)
            squares = add_squares(current.at[row], add_squares(reference[row], squares));
        uint32_t passed = 0; // The squares of the reference's rows above the candidate.
        BW_UNROLL
        for (int i = 0; i < kStackSize; ++i) {
            if (i > 0) {
                squares = add_squares(reference[i + kCellSize - 1], squares);
                passed = add_squares(reference[i - 1], passed);
            }
            sums.at[i] += squares - passed - 2 * products.at[i];
        }
        return sums;
    }
};

// With two samples a word, a cell is a left and a right half.
template <class T>
struct Halved {
    T left, right;
};

// Rounds a word to its high half.
constexpr uint32_t kHalfUnit = 1 << 15;

// No GPU has a packed difference of halves.
struct DeepSad : MetricDefaults {
    using Key = NarrowKey;
    static_assert(kMaxSample * kRegionSize * kRegionSize < cost_ceiling<Key>(kRows));

    __device__ static Sums add_cell(Halved<Words> current, Halved<Strip> reference, Sums sums) {
        return kHasHalfMinima || kHasHalfFloatMinima ? by_minima(current, reference, sums)
                                                     : by_whole_words(current, reference, sums);
    }

private:
    // |a - b| = a + b - 2 min(a, b).
    __device__ static Sums by_minima(Halved<Words> current, Halved<Strip> reference, Sums sums) {
        const auto take_minima = [](uint32_t a, uint32_t b, uint32_t sum) {
            return add_halves(lesser_halves(a, b), -2, -2, sum);
        };
        sums = add_words(current.left, reference.left, sums, take_minima);
        sums = add_words(current.right, reference.right, sums, take_minima);

        static_assert(16 * kMaxSample <= UINT16_MAX); // Each half of `both` sums 16 samples.
        const auto reference_row = [&](int row) {
            return reference.left[row] + reference.right[row];
        };
        uint32_t both = 0;
        BW_UNROLL
        for (int row = 0; row < kCellSize; ++row)
            both += current.left.at[row] + current.right.at[row] + reference_row(row);
        BW_UNROLL
        for (int i = 0; i < kStackSize; ++i) {
            if (i > 0)
                both += reference_row(i + kCellSize - 1) - reference_row(i - 1);
            sums.at[i] = add_halves(both, 1, 1, sums.at[i]);
        }
        return sums;
    }

    // The absolute difference of two words is that of their high halves, plus or minus that of
    // their low halves. Over a cell the low halves add less than half a unit, which rounding drops.
    // They are measured by a second difference, of the words shifted up.
    __device__ static Sums by_whole_words(Halved<Words> current, Halved<Strip> reference,
                                          Sums sums) {
        static_assert(8 * kMaxSample < kHalfUnit);
        const auto add_both = [](uint32_t a, uint32_t b, uint32_t sum) {
            return __usad(a << 16, b << 16, __usad(a, b, sum));
        };
        Sums units{kHalfUnit, kHalfUnit, kHalfUnit, kHalfUnit};
        units = add_words(current.left, reference.left, units, add_both);
        units = add_words(current.right, reference.right, units, add_both);
        BW_UNROLL
        for (int i = 0; i < kStackSize; ++i)
            sums.at[i] += units.at[i] >> 16;
        return sums;
    }
};

struct DeepSsd : MetricDefaults {
    using JoinedSum = WideKey;
    static_assert(uint64_t{kMaxSample} * kMaxSample * kRegionSize * kRegionSize <= UINT32_MAX);

    __device__ static Sums add_cell(Halved<Words> current, Halved<Strip> reference, Sums sums) {
        const auto add_squares = [](uint32_t a, uint32_t b, uint32_t sum) {
            const uint32_t low = (a & 0xffff) - (b & 0xffff);
            const uint32_t high = (a >> 16) - (b >> 16);
            return sum + low * low + high * high;
        };
        sums = add_words(current.left, reference.left, sums, add_squares);
        return add_words(current.right, reference.right, sums, add_squares);
    }
};

// SATD at any depth. The Hadamard transform is linear, so each picture is transformed on its own.
// Of its four stages, the one within a word is done while staging, and the one across a cell's
// halves is never needed: |a + b| + |a - b| = 2 max(|a|, |b|). A word is low + 65536 * high, both
// signed, until kBias makes it two unsigned halves.
struct Satd : MetricDefaults {
    using Key = NarrowKey;
    static constexpr int kRows = kCandidateRows - kStackSize; // Frees a bit: SATD can be twice SAD.
    static_assert(2 * kMaxSample * kRegionSize * kRegionSize < cost_ceiling<Key>(kRows));

    static constexpr uint32_t kZero = 0x8000;
    static constexpr uint32_t kBias = kZero << 16 | kZero;
    static_assert(8 * kMaxSample < kZero);

    __device__ static uint32_t stage_pair(uint32_t first, uint32_t second) {
        return first + second + ((first - second) << 16);
    }

    __device__ static Words stage_current(Words pairs) {
        return transform({pairs, {}}, 0) + Words{kBias, kBias, kBias, kBias};
    }

    __device__ static Sums add_cell(Halved<Words> current, Halved<Strip> reference, Sums sums) {
        BW_UNROLL
        for (int i = 0; i < kStackSize; ++i) {
            const Words left = current.left - transform(reference.left, i);
            const Words right = current.right - transform(reference.right, i);
            sums.at[i] = kHasHalfMinima ? add_by_maxima(left, right, sums.at[i])
                                        : add_by_whole_words(left, right, sums.at[i]);
        }
        return sums;
    }

private:
    // The vertical transform of four rows.
    __device__ static Words transform(Strip rows, int top) {
        const uint32_t a = rows[top] + rows[top + 1];
        const uint32_t b = rows[top] - rows[top + 1];
        const uint32_t c = rows[top + 2] + rows[top + 3];
        const uint32_t d = rows[top + 2] - rows[top + 3];
        return {a + c, b + d, a - c, b - d};
    }

    // Adds max(|left|, |right|) to `sum`, for each half of each row.
    __device__ static uint32_t add_by_maxima(Words left, Words right, uint32_t sum) {
        BW_UNROLL
        for (int row = 0; row < kCellSize; ++row) {
            const uint32_t a = left.at[row];
            const uint32_t b = right.at[row];
            const uint32_t farthest = __vmaxu2(__vimax3_u16x2(a, b, 2 * kBias - a), 2 * kBias - b);
            sum = add_halves(farthest, 1, 1, sum);
        }
        return sum - 2 * kCellSize * kZero;
    }

    // The same for GPUs without packed maxima. A word's magnitude, rounded, is that of its high
    // half. The low halves go through the transform's last stage, in 32 bits.
    __device__ static uint32_t add_by_whole_words(Words left, Words right, uint32_t sum) {
        uint32_t twice = 0;
        BW_UNROLL
        for (int row = 0; row < kCellSize; ++row) {
            const uint32_t a = left.at[row];
            const uint32_t b = right.at[row];
            const uint32_t high = max(__usad(a, kBias, kHalfUnit), __usad(b, kBias, kHalfUnit));
            twice = add_halves(high, 0, 2, twice);
            const uint32_t low = add_halves(a, 1, 0, 0);
            twice = __usad(low, add_halves(b, 1, 0, 0), twice);
            twice = __usad(low, add_halves(b, -1, 0, 2 * kZero), twice);
        }
        return sum + twice / 2;
    }
};

} // namespace bw::me::cuda
