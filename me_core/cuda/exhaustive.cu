// The exhaustive search on CUDA. Each pixel difference is taken once, and serves all of the PUs
// that hold it. patch.cuh says who does what. A scanner feeds a metric, and a fold sums its cells
// into PUs and keeps their least keys.
#include "cuda/shared_memory.cuh"
#include "cuda/stream.hpp"
#include "me_core/backends.hpp"
#include "me_core/cuda/grid_folds.cuh"
#include "me_core/cuda/scanners.cuh"
#include "me_core/cuda/tree_fold.cuh"

namespace bw::me::cuda {
namespace {

template <class Scanner, class Fold>
union SharedMemory {
    struct {
        typename Scanner::Staging staging;
        typename Bases<typename Scanner::Metric>::Table bases;
        typename Fold::Swaps swaps;
    } search;
    typename Fold::Table least;
};

__device__ Vector own_predictor(const ExhaustivePass &pass) {
    return ctu_predictor(pass.predictors, pass.layout, blockIdx.x, blockIdx.y);
}

// Calls `visit(slot, match)` for this thread's share of the block's CTU.
template <class Visit>
__device__ void for_each_slot(const ExhaustivePass &pass, const Visit &visit) {
    Match *matches = pass.matches + first_slot_of_ctu(pass.layout, blockIdx.x, blockIdx.y);
    for (int slot = threadIdx.x; slot < pass.layout.slots; slot += blockDim.x)
        visit(slot, matches[slot]);
}

// The first candidate of a stack alone. The others are constants, so the compiler drops their work.
template <class Cells, class Bases, class Fold>
__device__ void take_first(const Cells &cells, const Bases &bases, int column, int stack,
                           Fold &fold) {
    const auto base = bases.of_stack(column, stack).at[0];
    constexpr auto kNever = ~decltype(base){0};
    fold.take([&](int y, int x, Sums sums) { return Sums{cells(y, x, sums).at[0]}; },
              {base, kNever, kNever, kNever}, bases.joined(column, stack));
}

template <class Scanner, class Bases, class Fold>
__device__ void scan_patch(Patch patch, const Scanner &scanner, const Bases &bases, Fold &fold) {
    constexpr bool kIsBrief = Scanner::Metric::kIsBrief;
    // Every even range leaves a single row below its whole stacks.
    const bool has_lone_row = kIsBrief && patch.rows % kStackSize == 1;
    const int height = patch.stacks() - has_lone_row;
#pragma unroll 1
    for (int round = 0; round < patch.rounds(); ++round) {
        const Run run = patch.run(round, height);
        auto view = scanner.view(run);
#pragma unroll kIsBrief ? 2 : 1
        for (int step = 0; step < run.length; ++step, view.move_down())
            fold.take(scanner.cells(view), bases.of_stack(run.column, run.first + step),
                      bases.joined(run.column, run.first + step));
        if (has_lone_row)
            take_first(scanner.cells(scanner.view({run.column, height, 1})), bases, run.column,
                       height, fold);
    }
}

template <class Scanner, class Fold>
__global__ void __launch_bounds__(kSearchThreads, 2)
    search_patch(const __grid_constant__ ExhaustivePass pass, KeyScale scale) {
    using Metric = typename Scanner::Metric;
    auto &shared = *bw::cuda::shared_memory<SharedMemory<Scanner, Fold>>();
    if (!is_wanted(&pass, blockIdx.x, blockIdx.y))
        return;

    const Patch patch = Patchwork{pass.range, Metric::kRows}.patch(blockIdx.z);
    const PatchKeys<Metric::kRows> keys(pass, patch, own_predictor(pass));
    const Scanner scanner(pass, patch, shared.search.staging);
    const Bases<Metric> bases(keys, patch, shared.search.bases);
    __syncthreads();

    Fold fold(scale, pass.layout, shared.search.swaps);
    scan_patch(patch, scanner, bases, fold);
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

// While several patches compete for a match, its cost holds the least candidate_key().
__global__ void open_matches(const __grid_constant__ ExhaustivePass pass) {
    if (is_wanted(&pass, blockIdx.x, blockIdx.y))
        for_each_slot(pass, [](int /*slot*/, Match &match) { match = {UINT64_MAX}; });
}

__global__ void close_matches(const __grid_constant__ ExhaustivePass pass) {
    if (is_wanted(&pass, blockIdx.x, blockIdx.y))
        for_each_slot(pass, [&](int /*slot*/, Match &match) {
            match = match_of_key(match.cost, pass.range, own_predictor(pass));
        });
}

template <class Scanner, class Fold>
void launch(cudaStream_t stream, const ExhaustivePass &pass) {
    constexpr int kBytes = sizeof(SharedMemory<Scanner, Fold>);
    static_assert(kBytes <= 64 << 10); // The most that Turing has.
    constexpr int kRows = Scanner::Metric::kRows;
    constexpr uint32_t kScale = 1U << rank_bits(kRows);
    bw::cuda::check(cudaFuncSetAttribute(search_patch<Scanner, Fold>,
                                         cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes),
                    "reserve shared memory");

    const dim3 ctus(pass.layout.ctu_columns, pass.layout.ctu_rows);
    const dim3 patches(ctus.x, ctus.y, Patchwork{pass.range, kRows}.count());
    const int slots = round_up(pass.layout.slots, 32);
    if (patches.z > 1)
        open_matches<<<ctus, slots, 0, stream>>>(pass);
    search_patch<Scanner, Fold>
        <<<patches, kSearchThreads, kBytes, stream>>>(pass, {kScale, 0 - kScale});
    if (patches.z > 1)
        close_matches<<<ctus, slots, 0, stream>>>(pass);
}

using Launcher = void (*)(cudaStream_t, const ExhaustivePass &);

template <class Scanner>
Launcher launcher_for(int block) {
    using Metric = typename Scanner::Metric;
    switch (block) {
    case 0:
        return launch<Scanner, TreeFold<Metric>>;
    case 4:
        return launch<Scanner, SmallGridFold<Metric, 4>>;
    case 8:
        return launch<Scanner, SmallGridFold<Metric, 8>>;
    case 16:
        return launch<Scanner, SmallGridFold<Metric, 16>>;
    default:
        return launch<Scanner, LargeGridFold<Metric>>;
    }
}

Launcher launcher_for(const ExhaustivePass &pass) {
    const int block = pass.layout.block;
    const bool is_deep = pass.current.depth > 8;
    if (pass.model.metric == kSatd)
        return launcher_for<PairScanner<Satd>>(block);
    if (pass.model.metric == kSsd)
        return is_deep ? launcher_for<PairScanner<DeepSsd>>(block)
                       : launcher_for<ByteScanner<ByteSsd>>(block);
    return is_deep ? launcher_for<PairScanner<DeepSad>>(block)
                   : launcher_for<ByteScanner<ByteSad>>(block);
}

} // namespace

void search_exhaustively(Queue &queue, const ExhaustivePass &pass) {
    bw::cuda::launch_on(queue, [&](cudaStream_t stream) { launcher_for(pass)(stream, pass); });
}

} // namespace bw::me::cuda
