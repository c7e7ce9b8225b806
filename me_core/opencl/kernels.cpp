#include "me_core/opencl/kernels.hpp"

#include "opencl/launch.hpp"

#include <algorithm>
#include <bit>

namespace bw::me::opencl {

extern const char *const kPassesSource;
extern const char *const kExhaustiveSource;

namespace {

using namespace bw::opencl;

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
        launch_items(queue, {#Pass, #body, team_size, sizeof(Scratch)}, pass);                     \
    }
BW_ME_PASSES(BW_DEFINE_LAUNCHER)
#undef BW_DEFINE_LAUNCHER

// A GPU that drives a display is reset if one launch takes seconds. So a long search goes in bands
// of CTU rows, each still large enough to fill the device.
int rows_in_a_band(const Limits &limits, const ExhaustivePass &pass) {
    constexpr int64_t kDifferences = int64_t{1} << 34; // Twice those of 1080p at range 32.
    constexpr int kGroupsEach = 8;
    const int64_t side = 2 * pass.range + 1;
    const auto affordable = static_cast<int>(kDifferences / (side * side * kCtuSize * kCtuSize));
    return divide_up(std::max(affordable, kGroupsEach * limits.compute_units),
                     pass.layout.ctu_columns);
}

// exhaustive.cl says what the definitions mean.
void launch_pass(KernelQueue &queue, const ExhaustivePass &pass) {
    constexpr int kRegions = 16;
    constexpr int kRegionPixels = 256;
    constexpr int kMostLanes = 8;
    const int lanes = std::min<int>(
        kMostLanes, std::bit_floor(static_cast<unsigned>(queue.limits().group_size / kRegions)));

    const bool is_packed = pass.model.metric == kSad && pass.current.depth == 8;
    const uint64_t dearest = kRegionPixels * UINT8_MAX + rate_cost(pass.model, kMaxVectorBits);
    const uint32_t ranks = candidate_rank(pass.range, pass.range, pass.range) + 1;
    const bool is_narrow = is_packed && (dearest + 1) * ranks <= INT32_MAX;
    Launch band{.source = kExhaustiveSource,
                .definitions = define("BW_BLOCK", pass.layout.block) + define("BW_LANES", lanes) +
                               define("BW_PACKED", is_packed) + define("BW_NARROW", is_narrow),
                .group_size = {kRegions * lanes, 1}};
    const int rows = rows_in_a_band(queue.limits(), pass);
    for (; band.first_row < pass.layout.ctu_rows; band.first_row += rows) {
        band.groups = {pass.layout.ctu_columns,
                       std::min(rows, pass.layout.ctu_rows - band.first_row)};
        queue.launch(band, pass);
    }
}

} // namespace

void run(Queue &queue, const Pass &pass) {
    std::visit([&](const auto &chosen) { launch_pass(kernel_queue(queue), chosen); }, pass);
}

} // namespace bw::me::opencl
