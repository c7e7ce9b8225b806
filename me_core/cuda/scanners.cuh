// Scanners: how the samples of both pictures reach a metric.
//
// All threads construct a scanner, which stages the search window in shared memory. After a
// barrier, view() points at the first stack of a run. cells(view) returns a function (row, column,
// sums), which adds the distortions of one of the region's cells to running sums.
#pragma once

#include "me_core/cuda/metrics.cuh"

namespace bw::me::cuda {

// Four samples a word. The region stays in registers.
template <class TheMetric>
class ByteScanner {
public:
    using Metric = TheMetric;
    using Staging = Window<uint8_t>;
    using View = Staging::View;

    __device__ ByteScanner(const ExhaustivePass &pass, CandidateTile candidates, int threads,
                           Staging &window)
        : window_(window) {
        const uint8_t *corner = row8(pass.current, region_top()) + region_left();
        BW_UNROLL
        for (int row = 0; row < kRegionSize; ++row) {
            const auto words = load_aligned<Words>(corner + row * pass.current.stride);
            BW_UNROLL
            for (int column = 0; column < kRegionCells; ++column)
                region_[row / kCellSize][column].at[row % kCellSize] = words.at[column];
        }

        const Plane &reference = pass.reference;
        window.stage(reference, candidates, threads, [&](int x, int y, uint32_t *shifted) {
            const int place = y * (reference.stride >> 2) + (x >> 2);
            const uint32_t *words = reinterpret_cast<const uint32_t *>(reference.origin) + place;
            const uint32_t middle = __ldg(words + 1);
            const uint32_t low = straddling_word(__ldg(words), middle, x & 3);
            const uint32_t high = straddling_word(middle, __ldg(words + 2), x & 3);
            BW_UNROLL
            for (int skip = 0; skip < Staging::kCopies; ++skip)
                shifted[skip] = __funnelshift_r(low, high, 8 * skip);
        });
    }

    [[nodiscard]] __device__ View view(Run run) const { return {window_, run}; }

    [[nodiscard]] __device__ auto cells(const View &view) const {
        return [&](int row, int column, Sums sums) {
            return Metric::add_cell(region_[row][column], view.strip(row, column), sums);
        };
    }

private:
    const Staging &window_;
    Words region_[kRegionCells][kRegionCells];
};

// Two samples a word. The region is then too large for registers, and is staged too.
template <class TheMetric>
class PairScanner {
public:
    using Metric = TheMetric;
    using View = Window<uint16_t>::View;
    struct Staging {
        Window<uint16_t> window;
        Columns<uint16_t, kCtuSize, kCtuSize / kCellSize> ctu;
    };

    __device__ PairScanner(const ExhaustivePass &pass, CandidateTile candidates, int threads,
                           Staging &staging)
        : staging_(staging) {
        constexpr int kWords = decltype(staging.ctu)::kWords;
        for (int i = threadIdx.x; i < kWords * kCtuSize / kCellSize; i += threads) {
            const int x = ctu_left() + i % kWords * 2;
            const int y = ctu_top() + i / kWords * kCellSize;
            Words pairs;
            BW_UNROLL
            for (int row = 0; row < kCellSize; ++row)
                load_pairs<1>(pass.current, x, y + row, &pairs.at[row]);
            staging.ctu.column(i % kWords)[i / kWords] = Metric::stage_current(pairs);
        }
        staging.window.stage(
            pass.reference, candidates, threads,
            [&](int x, int y, uint32_t *pairs) { load_pairs<2>(pass.reference, x, y, pairs); });
    }

    [[nodiscard]] __device__ View view(Run run) const { return {staging_.window, run}; }

    [[nodiscard]] __device__ auto cells(const View &view) const {
        // Without this, the compiler hoists the region's loads out of the loop, and spills them.
        asm volatile("" ::: "memory");
        return [&](int row, int column, Sums sums) {
            const auto &ctu = staging_.ctu;
            const auto current = [&](int word) { return ctu.in_region(0)[ctu.start(word) + row]; };
            const int word = 2 * column;
            return Metric::add_cell({current(word), current(word + 1)},
                                    {view.strip(row, word), view.strip(row, word + 1)}, sums);
        };
    }

private:
    // The pairs that start at each of kCount samples from (x, y) on.
    template <int kCount>
    __device__ static void load_pairs(const Plane &plane, int x, int y, uint32_t *pairs) {
        const auto sample = [&](int i) -> uint32_t {
            return plane.depth == 8 ? row8(plane, y)[x + i] : row16(plane, y)[x + i];
        };
        BW_UNROLL
        for (int i = 0; i < kCount; ++i)
            pairs[i] = Metric::stage_pair(sample(i), sample(i + 1));
    }

    const Staging &staging_;
};

} // namespace bw::me::cuda
