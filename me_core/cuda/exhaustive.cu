// The exhaustive search on CUDA: picks the kernel for its metric, depth and blocks.
#include "cuda/launch.hpp"
#include "me_core/cuda/search.cuh"

namespace bw::me::cuda {
namespace {

using namespace bw::cuda;

// While several candidate tiles compete for a match, its cost holds the least candidate_key().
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

template <class Scanner, int kBlock>
void search(Queue &queue, const ExhaustivePass &pass) {
    static_assert(blocks_that_fit(kTuring, shared_bytes<Scanner, kBlock>(kWideThreads)) > 0);
    constexpr int kRows = Scanner::Metric::kRows;
    constexpr uint32_t kScale = 1U << rank_bits(kRows);
    const auto kernel = search_candidates<Scanner, kBlock>;
    const int threads = limits_of(queue, kernel).threads;
    const std::size_t bytes = shared_bytes<Scanner, kBlock>(threads);

    const dim3 ctus(pass.layout.ctu_columns, pass.layout.ctu_rows);
    const dim3 candidate_tiles(ctus.x, ctus.y, CandidateTiling{pass.range, kRows}.count());
    const dim3 slots(round_up(pass.layout.slots, 32));
    if (candidate_tiles.z > 1)
        launch_kernel(queue, open_matches, {ctus, slots}, pass);
    launch_kernel(queue, kernel, {candidate_tiles, dim3(threads), bytes},
                  {pass, {kScale, 0 - kScale}});
    if (candidate_tiles.z > 1)
        launch_kernel(queue, close_matches, {ctus, slots}, pass);
}

using Launcher = void (*)(Queue &, const ExhaustivePass &);

template <class Scanner>
Launcher launcher_for(int block) {
    switch (block) {
    case kTree:
        return search<Scanner, kTree>;
    case 4:
        return search<Scanner, 4>;
    case 8:
        return search<Scanner, 8>;
    case 16:
        return search<Scanner, 16>;
    default:
        return search<Scanner, kLargeGrids>;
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
} // namespace bw::me::cuda

void bw::me::launch(On<Backend::cuda> /*backend*/, Queue &queue, const ExhaustivePass &pass,
                    const LaunchShape & /*shape*/) {
    cuda::launcher_for(pass)(queue, pass);
}
