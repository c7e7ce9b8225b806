#include "me_core/holes/holes.hpp"

#include "me_core/holes/check.h"
#include "me_core/holes/diffuse.h"
#include "me_core/holes/fill.h"
#include "me_core/holes/trend.h"

namespace bw::me {

TrustedFlow fill_holes(Batch &batch, const FlowWithHoles &holes) {
    const Flow &flow = holes.forward;
    const Grid nodes{flow.columns, flow.rows};
    const Grid runs = runs_of(flow);
    const Grid regions{divide_up(nodes.columns, kRegionNodes), divide_up(nodes.rows, kRegionNodes)};
    const std::size_t node_count = cells_of(flow);
    const std::size_t trend_count = std::size_t{2} * regions.columns * regions.rows;

    TrustedFlow filled{flow, batch.allocate<Trust>(node_count)};
    filled.flow.vectors = batch.allocate<Vector>(node_count);
    auto *core = batch.allocate<uint8_t>(node_count);
    auto *weighted = batch.allocate<WeightedVector>(node_count);
    auto *changes = batch.allocate<WeightedVector>(trend_count);
    auto *trends = batch.allocate<Trend>(trend_count);

    run(batch, CheckPass{runs, holes.pair, flow, holes.backward, filled.trust});
    run(batch, WeighPass{regions, flow, holes.guide, filled.trust, holes.evidence, core, weighted,
                         changes});
    run(batch,
        TrendPass{
            {2 * regions.columns, regions.rows}, flow.log2_step, changes, holes.dominant, trends});
    const LaunchShape lines{.steps = int64_t{kDiffuseSteps} * max_int(nodes.columns, nodes.rows)};
    for (int round = 0; round < holes.rounds; ++round) {
        run(batch, DiffusePass{{nodes.rows, 1}, nodes, weighted, trends, false}, lines);
        run(batch, DiffusePass{{nodes.columns, 1}, nodes, weighted, trends, true}, lines);
    }
    run(batch, FillPass{runs, flow, filled.flow, holes.pair.reach, core, weighted, filled.trust});
    return filled;
}

} // namespace bw::me
