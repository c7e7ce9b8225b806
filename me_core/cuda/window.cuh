// How samples lie in shared memory.
#pragma once

#include "me_core/cuda/patch.cuh"

namespace bw::me::cuda {

using Words = Stack<uint32_t>; // Of samples, from four rows.

// The seven rows of one word that a stack of candidates puts under a cell.
struct Strip {
    Words upper, lower;

    __device__ uint32_t operator[](int row) const {
        return row < kStackSize ? upper.at[row] : lower.at[row - kStackSize];
    }
};

// Samples by columns of words, so that one load brings four rows.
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

    // Of this lane's region, which is `offset` words to the right of its own place.
    [[nodiscard]] __device__ const Words *in_region(unsigned offset) const {
        return words + start(z_order_x(region_index()) * kRegionWords + offset) +
               z_order_y(region_index()) * kRegionCells;
    }

    Words words[start(kWords)];
};

// The reference under a patch. It has a copy for each place in a word that a candidate can start
// at, so that no shift is left for the search.
template <class Sample>
struct Window {
    using Copy = Columns<Sample, kCtuSize + kPatchColumns, kCtuSize / kStackSize + kMaxPatchStacks>;
    static constexpr int kCopies = Copy::kSamplesInWord;

    // `load(x, y, words)` gives the word that starts at each of kCopies samples from (x, y) on.
    // A thread stays in one column, which saves most of the addressing.
    template <class Load>
    __device__ void stage(const Plane &plane, Patch patch, int threads, const Load &load) {
        const int stacks_at_once = threads / Copy::kWords;
        const unsigned word = threadIdx.x % Copy::kWords;
        const int first = static_cast<int>(threadIdx.x / Copy::kWords);
        const int end = first < stacks_at_once ? kCtuSize / kStackSize + patch.stacks() : 0;
        const int x = clamp_to_margin(ctu_left() + patch.x + word * kCopies, plane.width);
#pragma unroll 1
        for (int stack = first; stack < end; stack += stacks_at_once) {
            const int y = clamp_to_margin(ctu_top() + patch.y + stack * kStackSize, plane.height);
            uint32_t rows[kStackSize][kCopies];
            BW_UNROLL
            for (int row = 0; row < kStackSize; ++row)
                load(x, y + row, rows[row]);
            BW_UNROLL
            for (int c = 0; c < kCopies; ++c)
                copies[c].column(word)[stack] = {rows[0][c], rows[1][c], rows[2][c], rows[3][c]};
        }
    }

    // What a stack of candidates puts under this lane's region.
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
