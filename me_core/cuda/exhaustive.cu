// The exhaustive search on CUDA. Each pixel difference is taken once, and serves all of the PUs
// that hold it. patch.cuh says who does what; a scanner measures cells and a fold sums them up.
#include "cuda/stream.hpp"
#include "me_core/backends.hpp"
#include "me_core/cuda/folds.cuh"
#include "me_core/cuda/scanners.cuh"

namespace bw::me::cuda {
namespace {

template <class Scanner>
struct SharedMemory {
    using Key = typename Scanner::Key;
    static_assert(Scanner::kMaxSide <= kWorkers * kMaxRounds);
    static_assert((Scanner::kMaxRows + 1) * kMaxRounds <= 1 << kLocalRankBits);

    typename Scanner::Staging staging;
    // Each candidate's key at no distortion: its rate and its rank are the same for every PU.
    Pair<Key> rates[Scanner::kMaxSide][Scanner::kMaxRows / 2];
    // The best of the patch, for each slot and for kNowhere.
    Key costs[kTreeSlots + 1];
    uint32_t ranks[kTreeSlots + 1];
};

template <class Scanner>
__device__ void begin_patch(const ExhaustivePass &pass, Patch patch, Vector predictor,
                            SharedMemory<Scanner> &shared) {
    using Key = typename Scanner::Key;
    constexpr Key kOutOfReach = Key{1} << (8 * sizeof(Key) - 1);
    const auto rate_key = [&](int column, int row) {
        const Vector vector = make_vector(4 * (patch.x + column), 4 * (patch.y + row));
        const auto rate = static_cast<Key>(rate_cost(pass.model, vector_bits(vector, predictor)));
        return row < patch.rows ? rate << kLocalRankBits | local_rank(patch, column, row)
                                : kOutOfReach;
    };
    constexpr int kPairs = Scanner::kMaxRows / 2;
    for (int i = threadIdx.x; i < patch.columns * kPairs; i += kSearchThreads) {
        const int column = i / kPairs;
        const int pair = i % kPairs;
        shared.rates[column][pair] = {rate_key(column, 2 * pair), rate_key(column, 2 * pair + 1)};
    }
    for (int slot = threadIdx.x; slot <= pass.layout.slots; slot += kSearchThreads) {
        shared.costs[slot] = ~Key{0};
        shared.ranks[slot] = ~0U;
    }
}

// Across workers: first the least cost, then the least rank that has it. For 32-bit keys each is
// a native atomic, where one 64-bit minimum would be a loop.
template <class Scanner, class Fold>
__device__ void reduce_patch(const Fold &fold, Patch patch, SharedMemory<Scanner> &shared) {
    BW_UNROLL
    for (int n = 0; n < Fold::kKeys; ++n)
        atomicMin(&shared.costs[fold.slot(n)], fold.key(n) >> kLocalRankBits);
    __syncthreads();
    BW_UNROLL
    for (int n = 0; n < Fold::kKeys; ++n) {
        const bool is_cheapest = shared.costs[fold.slot(n)] == fold.key(n) >> kLocalRankBits;
        const uint32_t rank = patch_rank(patch, fold.key(n) % (1U << kLocalRankBits));
        atomicMin(&shared.ranks[fold.slot(n)], is_cheapest ? rank : ~0U);
    }
    __syncthreads();
}

template <class Scanner, class Fold>
__global__ void __launch_bounds__(kSearchThreads, 1)
    search_ctu(const __grid_constant__ ExhaustivePass pass, KeyScale scale) {
    __shared__ SharedMemory<Scanner> shared;
    __shared__ uint64_t best[kTreeSlots]; // Over all patches. Each slot stays with one thread.
    if (!is_wanted(&pass, blockIdx.x, blockIdx.y))
        return;
    const int slots = pass.layout.slots;
    const Vector predictor = ctu_predictor(pass.predictors, pass.layout, blockIdx.x, blockIdx.y);
    for (int slot = threadIdx.x; slot < slots; slot += kSearchThreads)
        best[slot] = UINT64_MAX;

    const int side = 2 * pass.range + 1;
    const int patch_side = divide_up(side, divide_up(side, Scanner::kMaxSide));
    for (int y = 0; y < side; y += patch_side) {
        for (int x = 0; x < side; x += patch_side) {
            const Patch patch{x - pass.range, y - pass.range, min_int(patch_side, side - x),
                              min_int(patch_side, side - y)};
            const Scanner scanner(pass, patch, shared.staging);
            begin_patch(pass, patch, predictor, shared);
            __syncthreads();

            Fold fold(scale, pass.layout);
#pragma unroll 1
            for (int round = 0; round < patch.rounds(); ++round) {
                const Run run = patch.run(round, Scanner::kStride);
                scanner.scan(run, &shared.rates[run.column][run.first_row / 2], fold);
            }
            reduce_patch(fold, patch, shared);
            for (int slot = threadIdx.x; slot < slots; slot += kSearchThreads) {
                const uint32_t rank = picture_rank(patch, shared.ranks[slot], pass.range);
                best[slot] = min_u64(best[slot], candidate_key(shared.costs[slot], rank));
            }
        }
    }

    Match *matches = pass.matches + first_slot_of_ctu(pass.layout, blockIdx.x, blockIdx.y);
    for (int slot = threadIdx.x; slot < slots; slot += kSearchThreads)
        matches[slot] = match_of_key(best[slot], pass.range, predictor);
}

using Kernel = void (*)(ExhaustivePass, KeyScale);

template <class Scanner>
Kernel kernel_for(int block) {
    using Key = typename Scanner::Key;
    switch (block) {
    case 0:
        return search_ctu<Scanner, TreeFold<Key>>;
    case 4:
        return search_ctu<Scanner, SmallGridFold<Key, 4>>;
    case 8:
        return search_ctu<Scanner, SmallGridFold<Key, 8>>;
    default:
        return search_ctu<Scanner, LargeGridFold<Key>>;
    }
}

Kernel kernel_for(const ExhaustivePass &pass) {
    const int block = pass.layout.block;
    if (pass.model.metric == kSsd)
        return kernel_for<SampleScanner<kSsd>>(block);
    if (pass.model.metric == kSatd)
        return kernel_for<SampleScanner<kSatd>>(block);
    return pass.current.depth == 8 ? kernel_for<PackedSadScanner>(block)
                                   : kernel_for<SampleScanner<kSad>>(block);
}

} // namespace

void search_exhaustively(Queue &queue, const ExhaustivePass &pass) {
    const dim3 ctus(pass.layout.ctu_columns, pass.layout.ctu_rows);
    bw::cuda::launch_on(queue, [&](cudaStream_t stream) {
        kernel_for(pass)<<<ctus, kSearchThreads, 0, stream>>>(pass, KeyScale{});
    });
}

} // namespace bw::me::cuda
