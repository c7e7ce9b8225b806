#include "me_core/dense/dense.hpp"

#include "me_core/dense/smooth.h"
#include "me_core/dense/upsample.h"
#include "me_core/flow/solve.h"

namespace bw::me {
namespace {

// The constants here and in the passes were tuned on generated scenes: layers that move by 1 to 100
// pixels, thin objects, roads and plain grounds, with blur, noise and changes of light. Eight pairs
// of Sintel had a sixth of the weight.

constexpr int kFillRounds = 2;
constexpr int kStiffness = 3;

const Plane &guide_of(const Pyramid &pyramid) {
    return pyramid.levels[floor_log2(kCellSize)].luma;
}

} // namespace

TrustedFlow refine_cells(Batch &batch, const FlowSearch &search, const Motion &forward,
                         const Flow &backward) {
    const LevelPair pair{search.current.levels[0], search.reference.levels[0],
                         search.range * kFlowUnit};
    auto [flow, trust] = fill_holes(batch, {pair, guide_of(search.current), forward.flow, backward,
                                            forward.dominant, forward.evidence, kFillRounds});
    const std::size_t cells = cells_of(flow);
    Flow spare = flow;
    spare.vectors = batch.allocate<Vector>(cells);

    // The search refined whole tiles, and drew them towards the dominant motion. This frees each
    // cell.
    auto *constraints = batch.allocate<Constraint>(cells);
    run(batch, LinearisePass{groups_of(flow), pair, flow, false, constraints});
    run(batch, SolvePass{groups_of(flow), flow, spare, constraints, nullptr, pair.reach, kStiffness,
                         kSurfaceDistance});
    // That lets in noise, which these take out again.
    for (const int spacing : {3, 1}) {
        run(batch, SmoothPass{runs_of(flow), spare, flow, spacing});
        std::swap(flow, spare);
    }
    return {spare, trust};
}

void upsample_cells(Batch &batch, const Pyramid &current, const TrustedFlow &cells,
                    const DenseTarget &target) {
    run(batch, UpsamplePass{runs_of(cells.flow),
                            current.levels[0].luma,
                            guide_of(current),
                            cells.flow,
                            cells.trust,
                            target.cut_score,
                            {target.faults[0], target.faults[1]},
                            target.cut_threshold,
                            target.step,
                            0x1p-10F / static_cast<float>(target.frames),
                            target.vectors,
                            target.confidence});
}

} // namespace bw::me
