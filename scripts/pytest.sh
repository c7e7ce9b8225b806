#!/usr/bin/env bash
# Runs pytest, with these arguments, on the programs of a finished build.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$root"

if [[ $preset == sanitize ]]; then
    # Python and FFmpeg are not instrumented but load a library that is, and neither frees all.
    # So leaks count only in the command; %b is a program's name.
    echo detect_leaks=1 >"$build/blockwarp.asan"
    LD_PRELOAD=$(cc -print-file-name=libasan.so):$(cc -print-file-name=libstdc++.so)
    export LD_PRELOAD UBSAN_OPTIONS=abort_on_error=1 \
        ASAN_OPTIONS="detect_leaks=0:abort_on_error=1:include_if_exists='$build/%b.asan'"
fi
BLOCKWARP_BIN=$build/bin exec "$venv/bin/python" -m pytest "$@"
