// The exhaustive search in OpenCL: picks the form of exhaustive.cl, which says what the definitions
// mean, and cuts a wide search into launches.
#include "me_core/opencl/exhaustive.h"

#include "opencl/launch.hpp"

#include <algorithm>
#include <bit>

namespace bw::opencl::sources {
extern const char *const exhaustive_search;
}

void bw::me::launch(On<Backend::opencl> /*backend*/, Queue &queue, const ExhaustivePass &pass,
                    const LaunchShape & /*shape*/) {
    using namespace bw::opencl;
    using namespace bw::me::opencl;
    KernelQueue &kernels = kernel_queue(queue);
    constexpr int kRegionPixels = kRegionSize * kRegionSize;
    constexpr int kMostLanes = 8;
    const int lanes = std::min<int>(
        kMostLanes, std::bit_floor(static_cast<unsigned>(kernels.limits().group_size / kRegions)));

    const bool is_packed = pass.model.metric == kSad && pass.current.depth == 8;
    const uint64_t dearest = kRegionPixels * UINT8_MAX + rate_cost(pass.model, kMaxVectorBits);
    const uint32_t ranks = candidate_rank(pass.range, pass.range, pass.range) + 1;
    const bool is_narrow = is_packed && (dearest + 1) * ranks <= INT32_MAX;
    const int rounds = divide_up(stack_count(pass.range), lanes);
    const int round_steps = kStack * kRegionPixels * (is_packed ? 4 : 32);
    const int launches =
        divide_up(rounds, static_cast<int>(kernels.limits().item_steps / round_steps));
    const int rounds_each = divide_up(rounds, launches);
    const Launch launch{.source = sources::exhaustive_search,
                        .definitions = define("BW_BLOCK", pass.layout.block) +
                                       define("BW_LANES", lanes) + define("BW_PACKED", is_packed) +
                                       define("BW_NARROW", is_narrow),
                        .groups = {pass.layout.ctu_columns, pass.layout.ctu_rows},
                        .group_size = {kRegions * lanes, 1},
                        .steps = int64_t{rounds_each} * round_steps};
    for (int first = 0; first < rounds; first += rounds_each)
        kernels.launch(launch,
                       ExhaustiveRounds{pass, first, std::min(first + rounds_each, rounds)});
}
