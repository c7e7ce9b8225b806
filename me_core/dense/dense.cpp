#include "me_core/dense/dense.hpp"

#include "me_core/cut/cut.hpp"
#include "me_core/dense/diffuse.h"
#include "me_core/dense/fill.h"
#include "me_core/dense/smooth.h"
#include "me_core/dense/upsample.h"
#include "me_core/flow/search.hpp"
#include "me_core/flow/solve.h"

#include <cmath>

namespace bw::me {
namespace {

// The constants here and in the passes were tuned on generated scenes of layers that move by 1 to
// 100 pixels, with blur, noise and changes of light, and on eight pairs of Sintel.

constexpr int kDiffusions = 2; // The second takes a vector around a corner.
constexpr int kSolves = 2, kStiffness = 3;

class DenseSearch {
public:
    DenseSearch(Batch &batch, const FlowSearch &search)
        : batch_(batch),
          pair_{search.current.levels[0], search.reference.levels[0], search.range * kFlowUnit},
          guide_(search.current.levels[floor_log2(kCellSize)].luma),
          runs_{divide_up(guide_.width, kCellRun), guide_.height},
          trust_(allocate_cells<Trust>()) {
        const auto [forward, dominant] = find_motion(batch, search);
        const Flow backward =
            find_motion(batch, {search.reference, search.current, search.range}).flow;
        run(batch, CheckPass{runs_, pair_, forward, backward, trust_});
        flow_ = refine(fill_holes(forward, dominant));
    }

    void upsample(const int32_t *cut_score, int cut_threshold, DenseFlow target) const {
        run(batch_, UpsamplePass{runs_, pair_.current.luma, guide_, flow_, trust_, cut_score,
                                 cut_threshold, target.vectors, target.confidence});
    }

private:
    template <class T>
    [[nodiscard]] T *allocate_cells() const {
        return batch_.allocate<T>(std::size_t{1} * guide_.width * guide_.height);
    }

    [[nodiscard]] Flow allocate_like(Flow flow) const {
        flow.vectors = allocate_cells<Vector>();
        return flow;
    }

    [[nodiscard]] Flow fill_holes(const Flow &flow, const DominantMotion *dominant) const {
        auto *core = allocate_cells<uint8_t>();
        auto *weighted = allocate_cells<WeightedVector>();
        run(batch_, WeighPass{runs_, flow, dominant, pair_.reach, trust_, core, weighted});
        const LaunchShape lines{.steps = int64_t{kDiffuseSteps} * max_int(flow.columns, flow.rows)};
        for (int round = 0; round < kDiffusions; ++round) {
            run(batch_, DiffusePass{{divide_up(flow.rows, kCellRun), 1}, guide_, weighted, false},
                lines);
            run(batch_, DiffusePass{{runs_.columns, 1}, guide_, weighted, true}, lines);
        }
        const Flow filled = allocate_like(flow);
        run(batch_, FillPass{runs_, flow, filled, dominant, pair_.reach, core, weighted, trust_});
        return filled;
    }

    // The search refined whole tiles, and drew them towards the dominant motion. This frees each
    // cell.
    [[nodiscard]] Flow refine(Flow flow) const {
        auto *constraints = allocate_cells<Constraint>();
        run(batch_, LinearisePass{{flow.columns, flow.rows}, pair_, flow, false, constraints});
        const Grid groups{divide_up(flow.columns, kSolveColumns), divide_up(flow.rows, kSolveRows)};
        Flow spare = allocate_like(flow);
        for (int round = 0; round < kSolves; ++round) {
            run(batch_, SolvePass{groups, flow, spare, constraints, nullptr, pair_.reach,
                                  kStiffness, kSurfaceDistance});
            std::swap(flow, spare);
        }
        // That lets in noise, which these take out again.
        for (const int spacing : {3, 1}) {
            run(batch_, SmoothPass{runs_, flow, spare, spacing});
            std::swap(flow, spare);
        }
        return flow;
    }

    Batch &batch_;
    LevelPair pair_;
    Plane guide_; // Luma with a sample a cell.
    Grid runs_;
    Trust *trust_;
    Flow flow_{};
};

} // namespace

void find_dense_flow(Batch &batch, const Settings &settings, const Picture &current,
                     const Picture &reference, DenseFlow target) {
    auto *cut_score = batch.allocate<int32_t>(1);
    if (target.confidence)
        score_cut(batch, current.thumbnail(), reference.thumbnail(), cut_score);
    DenseSearch(batch, {current.pyramid(), reference.pyramid(), settings.range})
        .upsample(cut_score, static_cast<int>(std::ceil(settings.cut_threshold * kFullCutScore)),
                  target);
}

} // namespace bw::me
