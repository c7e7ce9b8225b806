#!/usr/bin/env bash
# Runs the unit tests and the end-to-end tests of a finished build.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$root"
status=0

step "Unit tests"
ctest --preset "$preset" --parallel "$jobs" --progress --no-tests=error || status=1

step "End-to-end tests"
runner=(env "BLOCKWARP_BIN=$build/bin")
if [[ $preset == sanitize ]]; then
    # Python and FFmpeg are not instrumented but load a library that is, and neither frees all.
    runner+=("LD_PRELOAD=$(cc -print-file-name=libasan.so):$(cc -print-file-name=libstdc++.so)"
        ASAN_OPTIONS=detect_leaks=0:abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1)
fi
"${runner[@]}" "$venv/bin/python" -m pytest || status=1
exit $status
