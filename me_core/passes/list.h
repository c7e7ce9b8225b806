// Every pass that is written once for all back ends; runtime/team.h says what a pass is. To add
// one, include its struct here, give it a row, and include its body in bodies.inl.
#ifndef BLOCKWARP_ME_CORE_PASSES_LIST_H
#define BLOCKWARP_ME_CORE_PASSES_LIST_H

#include "me_core/coding/passes.h"
#include "me_core/cut/passes.h"
#include "me_core/flow/passes.h"
#include "me_core/hints/passes.h"
#include "me_core/interpolation.h"
#include "me_core/overlay/composite.h"
#include "me_core/overlay/prediction.h"
#include "me_core/passes/import.h"
#include "me_core/passes/partition.h"
#include "me_core/passes/refine.h"
#include "me_core/passes/report.h"

// X(struct, body, lanes in a GPU's team, scratch)
#define BW_ME_SEARCH_PASSES(X)                                                                     \
    X(ImportPass, import_luma, 32, NoScratch)                                                      \
    X(PartitionPass, choose_partition, 32, PartitionScratch)                                       \
    X(SettlePass, settle_references, 32, NoScratch)                                                \
    X(SpreadPass, spread_vectors, 32, NoScratch)                                                   \
    X(RefinePass, refine_block, 32, RefineScratch)                                                 \
    X(MeasurePass, measure_block, 8, NoScratch)                                                    \
    X(TallyPass, tally_ctu, 32, NoScratch)                                                         \
    X(SummaryPass, summarise, 32, SummaryScratch)                                                  \
    X(ReportPass, report_ctu, 32, NoScratch)

#define BW_ME_OVERLAY_PASSES(X)                                                                    \
    X(PredictionPass, predict_block, 32, PredictionScratch)                                        \
    X(NoResidualPass, show_no_residual, 32, NoScratch)                                             \
    X(CompositePass, composite_bin, 32, CompositeScratch)

#define BW_ME_PASSES(X)                                                                            \
    BW_ME_SEARCH_PASSES(X)                                                                         \
    BW_ME_CODING_PASSES(X)                                                                         \
    BW_ME_FLOW_PASSES(X) BW_ME_CUT_PASSES(X) BW_ME_HINT_PASSES(X) BW_ME_OVERLAY_PASSES(X)

#endif
