add_library(blockwarp_me STATIC
    engine.cpp
    field.cpp
    motion.cpp
    pacing.cpp
    picture.cpp
    plan.cpp
    settings.cpp
    stream.cpp
    camera/camera.cpp
    coding/search.cpp
    cut/cut.cpp
    dense/dense.cpp
    dense/pairs.cpp
    flow/pyramid.cpp
    flow/search.cpp
    hints/fitted_policy.cpp
    hints/hints.cpp
    holes/holes.cpp
    lookahead/lookahead.cpp
    opencl/exhaustive.cpp
    reference/exhaustive.cpp
    simd/exhaustive.cpp
    $<$<BOOL:${BLOCKWARP_HAVE_CUDA}>:cuda/exhaustive.cu>)
blockwarp_embed_opencl(blockwarp_me exhaustive_search opencl/exhaustive.cl)

blockwarp_add_passes(blockwarp_me
    camera/fit.h camera/sample.h camera/vote.h
    coding/descend.h coding/pool.h coding/score.h coding/triage.h
    cut/compare.h cut/score.h cut/shrink.h
    dense/quantise.h dense/smooth.h dense/upsample.h
    flow/dominant.h flow/evidence.h flow/fit_tone.h flow/halve.h flow/join_scans.h flow/linearise.h
    flow/narrow.h flow/propagate.h flow/review.h flow/scan.h flow/slopes.h flow/solve.h
    flow/tabulate.h
    hints/advise.h hints/appraise.h hints/borrow.h hints/subpel.h hints/weight.h
    holes/check.h holes/diffuse.h holes/fill.h holes/trend.h holes/weigh.h
    lookahead/between.h lookahead/decimate.h lookahead/expose.h lookahead/scout.h lookahead/track.h
    passes/import.h passes/measure.h passes/pack.h passes/partition.h passes/pick_references.h
    passes/prediction.h passes/refine.h passes/spread.h passes/summary.h passes/tally.h)
