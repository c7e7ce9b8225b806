// The kernel of the exhaustive search. Each pixel difference is taken once, for all the PUs that
// hold it. A scanner feeds samples to a metric, and a fold sums the metric's cells into PUs and
// keeps their least keys. candidate_tile.cuh says which thread does what.
#pragma once

#include "cuda/shared_memory.cuh"
#include "me_core/cuda/grid_folds.cuh"
#include "me_core/cuda/scanners.cuh"
#include "me_core/cuda/tree_fold.cuh"

namespace bw::me::cuda {

// kBlock is the side of a small grid's blocks, or one of these.
constexpr int kTree = 0;
constexpr int kLargeGrids = 32;

template <class Metric, int kBlock, int kThreads>
using FoldOf =
    std::conditional_t<kBlock == kTree, TreeFold<Metric, kThreads>,
                       std::conditional_t<kBlock == kLargeGrids, LargeGridFold<Metric, kThreads>,
                                          SmallGridFold<Metric, kBlock>>>;

template <class Scanner, int kBlock, int kThreads>
union SharedMemory {
    using Fold = FoldOf<typename Scanner::Metric, kBlock, kThreads>;

    struct {
        typename Scanner::Staging staging;
        typename Bases<typename Scanner::Metric>::Table bases;
        typename Fold::Swaps swaps;
    } search;
    typename Fold::Table least;
};

template <class Scanner, int kBlock>
constexpr int shared_bytes(int threads) {
    return threads == kNarrowThreads ? sizeof(SharedMemory<Scanner, kBlock, kNarrowThreads>)
                                     : sizeof(SharedMemory<Scanner, kBlock, kWideThreads>);
}

template <class Scanner, int kBlock>
constexpr int threads_on(int architecture) {
    const int narrow_bytes = shared_bytes<Scanner, kBlock>(kNarrowThreads);
    return bw::cuda::blocks_that_fit(architecture, narrow_bytes) > 1 ? kNarrowThreads
                                                                     : kWideThreads;
}

// The driver picks the architecture, so a launch reads this from the kernel's launch bounds.
template <class Scanner, int kBlock>
constexpr int kThreadsOf = threads_on<Scanner, kBlock>(kArchitecture);

__device__ inline Vector own_predictor(const ExhaustivePass &pass) {
    return ctu_predictor(pass.predictors, pass.layout, blockIdx.x, blockIdx.y);
}

// Calls `visit(slot, match)` for this thread's share of the block's CTU.
template <class Visit>
__device__ void for_each_slot(const ExhaustivePass &pass, const Visit &visit) {
    Match *matches = pass.matches + first_slot_of_ctu(pass.layout, blockIdx.x, blockIdx.y);
    for (int slot = threadIdx.x; slot < pass.layout.slots; slot += blockDim.x)
        visit(slot, matches[slot]);
}

// Measures only a stack's first candidate. The rest are constants, so the compiler drops them.
template <class Cells, class Bases, class Fold>
__device__ void take_first(const Cells &cells, const Bases &bases, int column, int stack,
                           Fold &fold) {
    const auto base = bases.of_stack(column, stack).at[0];
    constexpr auto kNever = ~decltype(base){0};
    fold.take([&](int y, int x, Sums sums) { return Sums{cells(y, x, sums).at[0]}; },
              {base, kNever, kNever, kNever}, bases.joined(column, stack));
}

template <int kWorkers, class Scanner, class Bases, class Fold>
__device__ void scan_candidates(CandidateTile candidates, const Scanner &scanner,
                                const Bases &bases, Fold &fold) {
    constexpr bool kHasShortStep = Scanner::Metric::kHasShortStep;
    // Every even range leaves a single row below its whole stacks.
    const bool has_lone_row = kHasShortStep && candidates.rows % kStackSize == 1;
    const int height = candidates.stacks() - has_lone_row;
#pragma unroll 1
    for (int round = 0; round < candidates.rounds(kWorkers); ++round) {
        const Run run = candidates.run<kWorkers>(round, height);
        auto view = scanner.view(run);
#pragma unroll kHasShortStep ? 2 : 1
        for (int step = 0; step < run.length; ++step, view.move_down())
            fold.take(scanner.cells(view), bases.of_stack(run.column, run.first + step),
                      bases.joined(run.column, run.first + step));
        if (has_lone_row)
            take_first(scanner.cells(scanner.view({run.column, height, 1})), bases, run.column,
                       height, fold);
    }
}

struct ScaledSearch {
    ExhaustivePass pass;
    KeyScale scale;
};

template <class Scanner, int kBlock>
__global__ void __launch_bounds__(kThreadsOf<Scanner, kBlock>,
                                  kWideThreads / kThreadsOf<Scanner, kBlock>)
    search_candidates(const __grid_constant__ ScaledSearch search) {
    const ExhaustivePass &pass = search.pass;
    const KeyScale scale = search.scale;
    using Metric = typename Scanner::Metric;
    constexpr int kThreads = kThreadsOf<Scanner, kBlock>;
    using Shared = SharedMemory<Scanner, kBlock, kThreads>;
    auto &shared = *in_register(bw::cuda::shared_memory<Shared>());
    if (!is_wanted(&pass, blockIdx.x, blockIdx.y))
        return;

    const CandidateTile candidates = CandidateTiling{pass.range, Metric::kRows}.at(blockIdx.z);
    const CandidateKeys<Metric::kRows> keys(pass, candidates, own_predictor(pass));
    const Scanner scanner(pass, candidates, kThreads, shared.search.staging);
    const Bases<Metric> bases(keys, candidates, kThreads, shared.search.bases);
    __syncthreads();

    typename Shared::Fold fold(scale, pass.layout, shared.search.swaps);
    scan_candidates<kThreads / kRegions>(candidates, scanner, bases, fold);
    __syncthreads();

    for_each_slot(pass, [&](int slot, Match & /*match*/) { shared.least.clear(slot); });
    __syncthreads();
    fold.merge(shared.least);
    __syncthreads();
    for_each_slot(pass, [&](int slot, Match &match) {
        const uint64_t key = keys.in_range(shared.least[slot], pass.range);
        if (gridDim.z == 1)
            match = match_of_key(key, pass.range, own_predictor(pass));
        else
            atomicMin(reinterpret_cast<WideKey *>(&match.cost), key);
    });
}

} // namespace bw::me::cuda
