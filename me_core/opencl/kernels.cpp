#include "me_core/opencl/kernels.hpp"

#include "me_core/opencl/exhaustive.h"
#include "opencl/launch.hpp"

#include <algorithm>
#include <bit>

namespace bw::me::opencl {

namespace {

using namespace bw::opencl;

// A lane's steps, from how often it calls the primitive that takes most of its time.
constexpr int kTileSteps = 4096;  // tile_distortion()
constexpr int kWindowSteps = 512; // window_distance(), by one lane

template <class Pass>
int64_t steps_of(const Pass & /*pass*/) {
    return kOrdinarySteps;
}

int64_t steps_of(const ScanPass &pass) {
    const int side = 2 * pass.radius + 1;
    return kOrdinarySteps + int64_t{kWindowSteps} * side * side / (kMaxTeamSize * pass.parts);
}

int64_t steps_of(const DescendPass & /*pass*/) {
    return int64_t{kTileSteps} * 12;
}

int64_t steps_of(const PoolPass & /*pass*/) {
    return int64_t{kTileSteps} * kPooledVectors * kTilesPerCtu / kMaxTeamSize;
}

// A row of the grid shares out one CTU's tiles, so the fewer its blocks, the larger they are.
template <class Pass>
    requires std::is_same_v<Pass, RefinePass> || std::is_same_v<Pass, MeasurePass>
int64_t steps_of(const Pass &pass) {
    return int64_t{kTileSteps} * (4 + kTilesPerCtu / pass.grid.columns);
}

// Those of the largest CUs, since they all come first.
template <class Pass>
    requires std::is_same_v<Pass, SubpelPass> || std::is_same_v<Pass, BorrowPass>
int64_t steps_of(const Pass & /*pass*/) {
    return int64_t{kTileSteps} * 4 * kTilesPerCtu;
}

template <class Pass>
void launch_items(KernelQueue &queue, const ListedPass &listed, const Pass &pass) {
    queue.launch_teams(kPassesSource, listed, pass);
}

// All the references of these would not fit a kernel's arguments, so they go one at a time.
template <class Pass>
    requires std::is_same_v<Pass, SubpelPass> || std::is_same_v<Pass, BorrowPass>
void launch_items(KernelQueue &queue, const ListedPass &listed, const Pass &pass) {
    Pass one = pass;
    one.grid.columns = ctu_count(pass.slice.layout);
    for (int i = 0; i < pass.grid.columns / one.grid.columns; ++i) {
        one.references[0] = pass.references[i];
        queue.launch_teams(kPassesSource, listed, one,
                           offsetof(Pass, references) + sizeof(Searched));
    }
}

#define BW_DEFINE_LAUNCHER(Pass, body, team_size, Scratch)                                         \
    void launch_pass(KernelQueue &queue, const Pass &pass) {                                       \
        launch_items(queue, {#Pass, #body, team_size, sizeof(Scratch), steps_of(pass)}, pass);     \
    }
BW_ME_PASSES(BW_DEFINE_LAUNCHER)
#undef BW_DEFINE_LAUNCHER

// exhaustive.cl says what the definitions mean.
void launch_pass(KernelQueue &queue, const ExhaustivePass &pass) {
    constexpr int kRegionPixels = kRegionSize * kRegionSize;
    constexpr int kMostLanes = 8;
    const int lanes = std::min<int>(
        kMostLanes, std::bit_floor(static_cast<unsigned>(queue.limits().group_size / kRegions)));

    const bool is_packed = pass.model.metric == kSad && pass.current.depth == 8;
    const uint64_t dearest = kRegionPixels * UINT8_MAX + rate_cost(pass.model, kMaxVectorBits);
    const uint32_t ranks = candidate_rank(pass.range, pass.range, pass.range) + 1;
    const bool is_narrow = is_packed && (dearest + 1) * ranks <= INT32_MAX;
    const int rounds = divide_up(stack_count(pass.range), lanes);
    const int round_steps = kStack * kRegionPixels * (is_packed ? 4 : 32);
    const int launches =
        divide_up(rounds, static_cast<int>(queue.limits().item_steps / round_steps));
    const int rounds_each = divide_up(rounds, launches);
    const Launch launch{.source = kExhaustiveSource,
                        .definitions = define("BW_BLOCK", pass.layout.block) +
                                       define("BW_LANES", lanes) + define("BW_PACKED", is_packed) +
                                       define("BW_NARROW", is_narrow),
                        .groups = {pass.layout.ctu_columns, pass.layout.ctu_rows},
                        .group_size = {kRegions * lanes, 1},
                        .steps = int64_t{rounds_each} * round_steps};
    for (int first = 0; first < rounds; first += rounds_each)
        queue.launch(launch, ExhaustiveRounds{pass, first, std::min(first + rounds_each, rounds)});
}

} // namespace

void run(Queue &queue, const Pass &pass) {
    std::visit([&](const auto &chosen) { launch_pass(kernel_queue(queue), chosen); }, pass);
}

} // namespace bw::me::opencl
