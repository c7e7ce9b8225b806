#!/usr/bin/env bash
# Builds build/tracing/libx265.so.*, whose gpu-me writes traces for fit.py. Run `./dev build` first.
# It borrows the tree that ./dev built, and then puts it back as it was.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/environment.sh"
source "$root/encoder/anchors.sh"

work=$(realpath -e "$build/x265-tree")
tree=$work/src
lock "${work##*/}"
trap '"$root/encoder/graft.sh" "$tree"' EXIT
"$root/encoder/graft.sh" "$tree"

cp "$root/encoder/fitting/trace.cpp" "$tree/source/encoder/gpu_me_prune.cpp"
edit encoder/analysis.cpp grafted
after 'using namespace X265_NS;' \
    'namespace X265_NS { void trace_resume(const CUGeom&, bool); void trace_whole_is_done(const CUGeom&); }'
seek 'SplitData Analysis::compressInterCU_rd0_4('
before 'bool bTryIntra =' 'trace_resume(cuGeom, false);'
before 'encodeResAndCalcRdInterCU(md.pred[PRED_BIDIR]' 'trace_resume(cuGeom, true);'
before 'if (m_bTryLossless)' 'trace_whole_is_done(cuGeom);'
seek 'SplitData Analysis::compressInterCU_rd5_6('
before 'if (m_bTryLossless)' 'trace_whole_is_done(cuGeom);'
save

cmake --build "$work/8-bit" --parallel "$jobs" --target x265-shared
install -D -t "$build/tracing" "$work"/8-bit/libx265.so.*
