// The layout of samples in shared memory.
#pragma once

#include "me_core/cuda/candidate_tile.cuh"

namespace bw::me::cuda {

using Words = Stack<uint32_t>; // Of samples, from four rows.

// The seven rows of the reference, one word wide, that a cell meets at a stack's four candidates.
struct Strip {
    Words upper, lower;

    __device__ uint32_t operator[](int row) const {
        return row < kStackSize ? upper.at[row] : lower.at[row - kStackSize];
    }
};

// Stores samples as columns of words, so that one load brings four rows.
template <class Sample, int kWidth, int kStacks>
struct Columns {
    static constexpr int kSamplesInWord = sizeof(uint32_t) / sizeof(Sample);
    static constexpr int kWords = kWidth / kSamplesInWord;
    static constexpr int kRegionWords = kRegionSize / kSamplesInWord;

    // Regions side by side would share banks, so each starts one place later.
    __host__ __device__ static constexpr unsigned start(unsigned word) {
        return word * kStacks + word / kRegionWords;
    }

    __device__ Words *column(unsigned word) { return words + start(word); }

    // The start of this lane's region, moved `offset` words to the right.
    [[nodiscard]] __device__ const Words *in_region(unsigned offset) const {
        return words + start(z_order_x(region_index()) * kRegionWords + offset) +
               z_order_y(region_index()) * kRegionCells;
    }

    Words words[start(kWords)];
};

// The search window: the reference's samples that a candidate tile needs. It has a copy for each
// alignment of a candidate within a word, so that the search never shifts a word.
template <class Sample>
struct Window {
    using Copy = Columns<Sample, kCtuSize + kCandidateColumns, kCtuSize / kStackSize + kMaxStacks>;
    static constexpr int kCopies = Copy::kSamplesInWord;

    // `load(x, y, words)` gives the word that starts at each of kCopies samples from (x, y) on.
    // A thread stays in one column, which saves most of the addressing.
    template <class Load>
    __device__ void stage(const Plane &plane, CandidateTile candidates, int threads,
                          const Load &load) {
        const int stacks_at_once = threads / Copy::kWords;
        const unsigned word = threadIdx.x % Copy::kWords;
        const int first = static_cast<int>(threadIdx.x / Copy::kWords);
        const int end = first < stacks_at_once ? kCtuSize / kStackSize + candidates.stacks() : 0;
        const int x = clamp_to_margin(ctu_left() + candidates.x + word * kCopies, plane.width);
#pragma unroll 1
        for (int stack = first; stack < end; stack += stacks_at_once) {
            const int y =
                clamp_to_margin(ctu_top() + candidates.y + stack * kStackSize, plane.height);
            uint32_t rows[kStackSize][kCopies];
            BW_UNROLL
            for (int row = 0; row < kStackSize; ++row)
                load(x, y + row, rows[row]);
            BW_UNROLL
            for (int c = 0; c < kCopies; ++c)
                copies[c].column(word)[stack] = {rows[0][c], rows[1][c], rows[2][c], rows[3][c]};
        }
    }

    // The part of the window that this lane's region meets at a stack of candidates.
    class View {
    public:
        __device__ View(const Window &window, Run run) {
            const auto column = static_cast<unsigned>(run.column);
            BW_UNROLL
            for (int word = 0; word < Copy::kRegionWords; ++word)
                columns_[word] =
                    window.copies[column % kCopies].in_region(column / kCopies + word) + run.first;
        }

        [[nodiscard]] __device__ Strip strip(int cell_row, int word) const {
            return {columns_[word][cell_row], columns_[word][cell_row + 1]};
        }

        __device__ void move_down() {
            BW_UNROLL
            for (const Words *&column : columns_)
                ++column;
        }

    private:
        const Words *columns_[Copy::kRegionWords];
    };

    Copy copies[kCopies];
};

} // namespace bw::me::cuda
