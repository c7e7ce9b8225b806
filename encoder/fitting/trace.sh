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

cp "$root/encoder/fitting/trace.h" "$tree/source/encoder/gpu_me_trace.h"
edit encoder/analysis.cpp grafted
after 'using namespace X265_NS;' 'namespace X265_NS { namespace trace { void end_whole(const CUGeom&); } }'
for analysis in 'uint64_t Analysis::compressIntraCU(' SplitData\ Analysis::compressInterCU_rd{0_4,5_6}\(; do
    seek "$analysis"
    seek 'trials.intra'
    before 'if (m_bTryLossless)' 'if (trials.prunes()) trace::end_whole(cuGeom);'
done
save

cmake --build "$work/8-bit" --parallel "$jobs" --target x265-shared
install -D -t "$build/tracing" "$work"/8-bit/libx265.so.*
