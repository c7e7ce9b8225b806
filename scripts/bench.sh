#!/usr/bin/env bash
# Runs every benchmark, and rewrites this machine's file in bench/results/ and the docs' tables.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

# Such as nvidia-h100-80gb-hbm3 or x86-64-2-cores.
hardware_name() {
    local name
    name=$(nvidia-smi --query-gpu=name --format=csv,noheader --id=0 2>/dev/null) ||
        name="$(uname -m) $(nproc) cores"
    printf %s "${name,,}" | tr -cs '[:alnum:]' -
}

results=$root/bench/results/${BLOCKWARP_MACHINE:-$(hardware_name)}.json

step "Running the benchmarks"
"$build/bin/blockwarp-bench" --json >"$build/bench.json" ||
    die "a benchmark failed, so nothing was rewritten; the rows are in $build/bench.json"
install -D -m 644 "$build/bench.json" "$results"
"$venv/bin/python" "$root/bench/report.py"
"$venv/bin/python" "$root/bench/plot_schedules.py"
step "Rewrote $results and docs/performance.md"
