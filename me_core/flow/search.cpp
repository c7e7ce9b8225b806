#include "me_core/flow/search.hpp"

#include "me_core/flow/evidence.h"
#include "me_core/flow/join_scans.h"
#include "me_core/flow/propagate.h"
#include "me_core/flow/review.h"
#include "me_core/flow/solve.h"
#include "me_core/flow/tabulate.h"
#include "me_core/holes/holes.hpp"

#include <algorithm>
#include <utility>

namespace bw::me {
namespace {

// The constants here and in the passes were tuned together for the end-point error of some thirty
// pairs: Sintel, a stereo pair, and generated drifts, warps, blurs, flashes and stills. Changing
// one by half moves that error by a few percent.

struct Propagation {
    int rounds, smoothness, tolerance;
    int scan_radius; // In samples, at most; 0 for no scan. A scan needs two rounds.
};

struct Refinement {
    int linearisations, solves;
    int stiffness, likeness, pull;
};

// What is done at one level.
struct Stage {
    int log2_step; // Coarse levels are small enough for windows that overlap.
    Propagation propagation;
    Refinement refinement;
    bool fits_dominant;
};

// clang-format off
constexpr std::array<Stage, kMaxLevels> kStages{{
    // step  rounds  smooth  tolerance  scan   linearise  solve  stiff  like  pull   fit
    {  3,   {2,      150,    16,         0},  {2,         1,      2,    20,   60},   false},
    {  3,   {2,      100,    16,         0},  {1,         2,     27,    12,   40},   true},
    {  2,   {4,       50,    32,        24},  {1,         2,     40,    12,   13},   true},
    {  2,   {4,       70,    16,        64},  {1,         2,     40,    12,   13},   true},
    {  2,   {4,      100,    16,         0},  {1,         2,     40,    12,   13},   true},
    {  2,   {3,      100,    16,         0},  {1,         2,     40,    12,    0},   false},
}};
// clang-format on

constexpr int kLastFitLevel = 1;

// Holes are filled while there are few nodes. Finer levels then correct what they can measure.
constexpr int kFillLevel = 2;

// A cell's window is mostly its neighbours', so it defers to them more than a tile does.
constexpr Propagation kCellPropagation{.rounds = 2, .smoothness = 250, .tolerance = 48};

// A new object starts with all its neighbours against it, so the round that takes in a scan is
// lenient. Later rounds grow what is right and wear away what is not.
constexpr int kProposalSmoothness = 30;

// At a coarse level the rounding of a smooth picture's luma passes for a slight motion, which is
// whole pixels at full size. A true one as slight is found again at the next level.
constexpr int kFirstCoarseLevel = 2;
constexpr int kCoarseDeadZone = 8;

constexpr int kScanDistanceCost = 64;

// In nodes, round by round.
constexpr std::array kJumps{2, 4, 3, 2};

class CoarseToFine {
public:
    CoarseToFine(Batch &batch, const FlowSearch &search) : batch_(batch), search_(search) {}

    Motion descend() {
        const int top = search_.current.top;
        flow_ = scan(top, kStages[top].log2_step, kMaxRange, {});
        for (int level = top; level >= 0; --level) {
            propagate(level);
            refine(kStages[level].refinement);
            if (kStages[level].fits_dominant)
                fit_dominant();
            if (level == kFillLevel && node_scale(flow_) <= top)
                fill_holes();
        }
        review();
        split_into_cells();
        return {flow_, dominant_, evidence_};
    }

private:
    [[nodiscard]] LevelPair pair(int level) const {
        // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): levels count from 0.
        const int reach = search_.range * kFlowUnit >> level;
        return {search_.current.levels[level], search_.reference.levels[level], reach};
    }

    // On a GPU a run is only as long as leaves enough teams to fill it.
    [[nodiscard]] int propagation_run() const {
        constexpr int kEnoughTeams = 512, kShortest = 4;
        const int filling = std::clamp(
            flow_.columns * flow_.rows * search_.in_lockstep / kEnoughTeams, kShortest, kRunNodes);
        return batch_.device().is_host() ? kRunNodes : 1 << floor_log2(filling);
    }

    Flow allocate_flow(int level, int log2_step) {
        const Plane &luma = search_.current.levels[level].luma;
        const int columns = divide_up(luma.width, 1 << log2_step);
        const int rows = divide_up(luma.height, 1 << log2_step);
        return {batch_.allocate<Vector>(std::size_t{1} * columns * rows), columns, rows, level,
                log2_step};
    }

    // Makes `flow_` the target of the next pass, and returns its source. Two buffers take turns.
    Flow advance(int level, int log2_step) {
        const bool fits = spare_.vectors && spare_.level == level && spare_.log2_step == log2_step;
        spare_ = std::exchange(flow_, fits ? spare_ : allocate_flow(level, log2_step));
        return spare_;
    }

    Flow scan(int level, int log2_step, int radius, const Flow &known) {
        const Flow target = allocate_flow(level, log2_step);
        run_scan(batch_, {.pair = pair(level),
                          .known = known,
                          .target = target,
                          .radius = std::min(radius, divide_up(search_.range, 1 << level)),
                          .distance_cost = kScanDistanceCost,
                          .is_sparse = known.vectors != nullptr});
        return target;
    }

    PropagatePass next_round(int level, int log2_step, const Propagation &propagation, int jump) {
        const Flow source = advance(level, log2_step);
        const int run = propagation_run();
        const Grid runs{divide_up(flow_.columns, run), flow_.rows};
        PropagatePass pass{runs,
                           pair(level),
                           {source, flow_, propagation.smoothness, propagation.tolerance, jump},
                           run};
        if (level == 0)
            pass.rules.guide = search_.current.levels[log2_step].luma;
        return pass;
    }

    // The first round inherits the coarser flow; the second adds the candidates of a scan.
    void propagate(int level) {
        const int log2_step = kStages[level].log2_step;
        const Propagation &propagation = kStages[level].propagation;
        for (int round = 0; round < propagation.rounds; ++round) {
            PropagatePass pass = next_round(level, log2_step, propagation, kJumps[round]);
            pass.rules.dominant = dominant_;
            pass.overview_level = std::min<int>(kOverviewLevel, search_.current.top);
            pass.overview = search_.current.levels[pass.overview_level];
            pass.rules.tries_defaults = round == 0 && level > 0;
            if (round == 1 && propagation.scan_radius > 0) {
                pass.rules.proposals =
                    scan(level, log2_step + 1, propagation.scan_radius, pass.rules.source);
                pass.rules.smoothness = kProposalSmoothness;
            }
            if (round == 0 && level == 0)
                pass.rules.seeds = search_.seeds;
            run(batch_, pass);
        }
    }

    void refine(const Refinement &refinement) {
        const LevelPair pictures = pair(flow_.level);
        const Grid groups = groups_of(flow_);
        auto *constraints =
            batch_.allocate<Constraint>(std::size_t{1} * flow_.columns * flow_.rows);
        for (int i = 0; i < refinement.linearisations; ++i) {
            run(batch_, LinearisePass{groups, pictures, flow_, i > 0, constraints});
            for (int j = 0; j < refinement.solves; ++j) {
                const Flow source = advance(flow_.level, flow_.log2_step);
                run(batch_, SolvePass{groups, source, flow_, constraints, dominant_, pictures.reach,
                                      refinement.stiffness, refinement.likeness, refinement.pull,
                                      flow_.level >= kFirstCoarseLevel ? kCoarseDeadZone : 0});
            }
        }
    }

    void fit_dominant() {
        auto *motion = batch_.allocate<DominantMotion>(1);
        run(batch_,
            DominantPass{{1, 1}, search_.current.levels[flow_.level], flow_, dominant_, motion});
        dominant_ = motion;
        if (flow_.level == kLastFitLevel) {
            evidence_ = batch_.allocate<uint32_t>(kLatticeSide);
            run(batch_,
                EvidencePass{{1, kLatticeSide}, pair(flow_.level), flow_, motion, evidence_});
        }
    }

    void fill_holes() {
        flow_ = me::fill_holes(batch_, {.pair = pair(flow_.level),
                                        .guide = search_.current.levels[node_scale(flow_)].luma,
                                        .forward = flow_,
                                        .dominant = dominant_,
                                        .rounds = 1})
                    .flow;
    }

    void review() {
        const Flow source = advance(flow_.level, flow_.log2_step);
        const Grid groups{divide_up(source.columns, kReviewSide),
                          divide_up(source.rows, kReviewSide)};
        const auto &levels = search_.current.levels;
        run(batch_, ReviewPass{groups,
                               {pair(0), pair(1), levels[2], levels[3], levels[4],
                                search_.current.curve, source, flow_, dominant_, evidence_}});
    }

    // Moves the edges of objects to the nearest cell.
    void split_into_cells() {
        for (int round = 0; round < kCellPropagation.rounds; ++round)
            run(batch_, next_round(0, floor_log2(kCellSize), kCellPropagation, 1));
    }

    Batch &batch_;
    const FlowSearch &search_;
    Flow flow_{}, spare_{};
    const DominantMotion *dominant_ = nullptr;
    uint32_t *evidence_ = nullptr;
};

} // namespace

void run_scan(Batch &batch, ScanPass pass) {
    // On a GPU a wide scan takes as long as its slowest node, so several teams share each.
    const int parts = pass.radius >= 32 ? 8 : 4;
    const Flow &target = pass.target;
    pass.parts = pass.is_sparse && !batch.device().is_host() ? parts : 1;
    pass.grid = {target.columns * pass.parts, target.rows};
    if (pass.parts > 1)
        pass.keys = batch.allocate<uint64_t>(std::size_t{1} * pass.grid.columns * pass.grid.rows);
    const int side = 2 * pass.radius + 1;
    run(batch, pass,
        {.steps =
             kOrdinarySteps + int64_t{kWindowSteps} * side * side / (kMaxTeamSize * pass.parts)});
    if (pass.parts > 1)
        run(batch, JoinScansPass{{1, target.rows}, pass.keys, target, pass.parts, pass.pair.reach});
}

Motion find_motion(Batch &batch, const FlowSearch &search) {
    return CoarseToFine(batch, search).descend();
}

void tabulate_flow(Batch &batch, const FlowSearch &search, const Flow &flow,
                   const FlowTable &table) {
    const LevelPair pair{search.current.levels[0], search.reference.levels[0]};
    run(batch, TabulatePass{{table.layout.ctu_columns, table.layout.ctu_rows},
                            table.layout,
                            pair,
                            flow,
                            table.subpel,
                            table.has_other_references,
                            table.matches});
}

} // namespace bw::me
