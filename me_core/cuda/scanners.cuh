// Scanners: how a lane finds its region's 16 cell distortions for each candidate of a run.
//
// All threads construct one for a patch, which stages its part of the reference in shared memory.
// After a barrier, scan() gives the fold each pair of candidates in turn, with `rates` the run's.
#pragma once

#include "me_core/cuda/packed.cuh"
#include "me_core/cuda/patch.cuh"

#include <type_traits>

namespace bw::me::cuda {

// 8-bit SAD, four samples an instruction. The region stays in registers, and so do the reference
// rows under it: moving down two candidates takes only two new rows from shared memory.
class PackedSadScanner {
public:
    using Key = uint32_t;
    static constexpr int kMaxSide = 65; // Of a patch.
    static constexpr int kStride = 6;   // Rows of candidates in one turn of the loop.
    static constexpr int kMaxRows = 66;
    static_assert(kMaxRows % kStride == 0);

    static_assert(255 * kCtuSize * kCtuSize + kMaxRateWeight * kMaxVectorBits <
                  1U << (31 - kLocalRankBits));

    static constexpr int kWindowRows = kCtuSize + kMaxRows - 1;
    static constexpr int kWindowWords = (3 + kMaxSide - 1) / 4 + kCtuSize / 4 + 1;
    struct Staging {
        uint32_t window[kWindowRows * kWindowWords];
    };

    __device__ PackedSadScanner(const ExhaustivePass &pass, Patch patch, Staging &staging)
        : misalignment_(patch.x & 3) {
        const int ctu_x = blockIdx.x * kCtuSize;
        const int ctu_y = blockIdx.y * kCtuSize;
        const int region_x = z_order_x(region_index()) * kRegionSize;
        const int region_y = z_order_y(region_index()) * kRegionSize;
        window_ = staging.window + region_y * kWindowWords + region_x / 4;

        const Plane &reference = pass.reference;
        const int words = (kCtuSize + round_up(patch.rows, kStride) - 1) * kWindowWords;
#pragma unroll 6
        for (int i = threadIdx.x; i < words; i += kSearchThreads) {
            const int x = ctu_x + patch.x - misalignment_ + i % kWindowWords * 4;
            const int y = clamp_to_margin(ctu_y + patch.y + i / kWindowWords, reference.height);
            staging.window[i] = load_aligned<uint32_t>(row8(reference, y) +
                                                       clamp_to_margin(x, padded(reference.width)));
        }
        BW_UNROLL
        for (int y = 0; y < kRegionSize; ++y)
            region_[y] =
                load_aligned<Row>(row8(pass.current, ctu_y + region_y + y) + ctu_x + region_x);
    }

    template <class Fold>
    __device__ void scan(Run run, const Pair<Key> *rates, Fold &fold) const {
        const int offset = misalignment_ + run.column;
        const uint32_t *words = window_ + run.first_row * kWindowWords + offset / 4;
        const auto load_row = [&](int row) {
            return shifted_row(words + row * kWindowWords, offset % 4 * 8);
        };

        // Registers cannot be indexed, so rows move up after each stride. A ring would need no
        // moves, but its unrolled turn outgrows the instruction cache and is slower.
        constexpr int kKept = kRegionSize - 1;
        Row rows[kKept + kStride];
        BW_UNROLL
        for (int row = 0; row < kKept; ++row)
            rows[row] = load_row(row);
#pragma unroll 1
        for (int done = 0; done < run.rows; done += kStride) {
            BW_UNROLL
            for (int top = 0; top < kStride; top += 2) {
                rows[kKept + top] = load_row(done + kKept + top);
                rows[kKept + top + 1] = load_row(done + kKept + top + 1);
                const auto cells = [&](int row, int column, Pair<uint32_t> sum) {
                    BW_UNROLL
                    for (int y = row * kCellSize; y < (row + 1) * kCellSize; ++y) {
                        const uint32_t ours = region_[y].words[column];
                        sum.upper = add_sad4(ours, rows[top + y].words[column], sum.upper);
                        sum.lower = add_sad4(ours, rows[top + y + 1].words[column], sum.lower);
                    }
                    return sum;
                };
                fold.template take<uint32_t>(cells, rates[done / 2 + top / 2]);
            }
            BW_UNROLL
            for (int row = 0; row < kKept; ++row)
                rows[row] = rows[row + kStride];
        }
    }

private:
    struct __align__(16) Row {
        uint32_t words[kRegionSize / 4];
    };

    __device__ static Row shifted_row(const uint32_t *words, int bits) {
        Row row;
        BW_UNROLL
        for (int i = 0; i < kRegionSize / 4; ++i)
            row.words[i] = __funnelshift_r(words[i], words[i + 1], bits);
        return row;
    }

    const uint32_t *window_;
    int misalignment_;
    Row region_[kRegionSize];
};

// Any metric at any depth, a sample at a time, with both pictures in shared memory.
template <Metric kMetric>
class SampleScanner {
public:
    using Key = unsigned long long;
    using Sum = std::conditional_t<kMetric == kSsd, Key, uint32_t>;
    static constexpr int kMaxSide = 33;
    static constexpr int kStride = 2;
    static constexpr int kMaxRows = 34;

    static constexpr int kWindowRows = kCtuSize + kMaxRows - 1;
    static constexpr int kWindowColumns = kCtuSize + kMaxSide - 1;

    // Regions 16 rows apart would share banks, so each 16 rows start 8 bytes later.
    __host__ __device__ static constexpr int row_start(int row, int columns) {
        return row * columns + row / kRegionSize * 4;
    }

    struct __align__(8) Staging {
        uint16_t current[row_start(kCtuSize, kCtuSize)];
        uint16_t window[row_start(kWindowRows, kWindowColumns)];
    };

    __device__ SampleScanner(const ExhaustivePass &pass, Patch patch, Staging &staging)
        : staging_(staging) {
        stage<kCtuSize>(staging.current, pass.current, 0, 0, kCtuSize);
        stage<kWindowColumns>(staging.window, pass.reference, patch.x, patch.y,
                              kCtuSize + round_up(patch.rows, kStride) - 1);
    }

    template <class Fold>
    __device__ void scan(Run run, const Pair<Key> *rates, Fold &fold) const {
        const int region_x = z_order_x(region_index()) * kRegionSize;
        const int region_y = z_order_y(region_index()) * kRegionSize;
        const uint16_t *region = staging_.current + row_start(region_y, kCtuSize) + region_x;
        const uint16_t *window = staging_.window + region_x + run.column;
#pragma unroll 1
        for (int step = 0; step < run.rows / 2; ++step) {
            // Or the compiler would hoist the region out of the loop, and spill it.
            asm volatile("" ::: "memory");
            const int top = region_y + run.first_row + 2 * step;
            const auto cells = [&](int row, int column, Pair<Sum> sum) {
                const int x = column * kCellSize;
                const int y = row * kCellSize;
                return sum + measure_cell(region + y * kCtuSize + x, window + x, top + y);
            };
            fold.template take<Sum>(cells, rates[step]);
        }
    }

private:
    template <int kColumns>
    __device__ static void stage(uint16_t *to, Plane plane, int dx, int dy, int rows) {
#pragma unroll 4
        for (int i = threadIdx.x; i < rows * kColumns; i += kSearchThreads)
            to[row_start(i / kColumns, kColumns) + i % kColumns] =
                sample_at(plane, blockIdx.x * kCtuSize + dx + i % kColumns,
                          blockIdx.y * kCtuSize + dy + i / kColumns);
    }

    __device__ static Pair<Sum> measure_cell(const uint16_t *cell, const uint16_t *window,
                                             int top) {
        int upper[16];
        int lower[16];
        BW_UNROLL
        for (int y = 0; y < kCellSize; ++y) {
            const auto four = *reinterpret_cast<const ushort4 *>(cell + y * kCtuSize);
            const int ours[kCellSize] = {four.x, four.y, four.z, four.w};
            BW_UNROLL
            for (int x = 0; x < kCellSize; ++x) {
                upper[4 * y + x] = ours[x] - window[row_start(top + y, kWindowColumns) + x];
                lower[4 * y + x] = ours[x] - window[row_start(top + y + 1, kWindowColumns) + x];
            }
        }
        return {cell_distortion(kMetric, upper), cell_distortion(kMetric, lower)};
    }

    const Staging &staging_;
};

} // namespace bw::me::cuda
