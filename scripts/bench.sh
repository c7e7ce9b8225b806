#!/usr/bin/env bash
# Runs the benchmarks, and rewrites this machine's file in bench/results/ and the docs' tables.
set -euo pipefail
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
"$venv/bin/python" "$root/bench/report_study.py"
"$venv/bin/python" "$root/bench/plot_schedules.py"
"$venv/bin/python" "$root/bench/report_headlines.py"
step "Rewrote $results, the tables beside it and the README's figures"

if [[ -n ${BLOCKWARP_TEST_DATA:-} ]]; then
    step "Counting scene cuts"
    PYTHONPATH=$cache/scenedetect "$venv/bin/python" "$root/bench/cuts/detect.py" \
        --programs "$build/bin" >"$build/cuts.json"
    install -D -m 644 "$build/cuts.json" "$root/bench/results/cuts/results.json"
    "$venv/bin/python" "$root/bench/cuts/tally.py"

    step "Comparing dense flow with OpenCV's"
    PYTHONPATH=$build/python "$venv/bin/python" "$root/bench/flow/compare.py" >"$build/flow.json"
    install -D -m 644 "$build/flow.json" "$root/bench/results/flow/results.json"
    PYTHONPATH=$build/python "$venv/bin/python" "$root/bench/flow/draw.py" --programs "$build/bin"
fi

"$venv/bin/python" "$root/bench/report_comparisons.py"

if ! nvidia-smi &>/dev/null || [[ -z ${BLOCKWARP_TEST_DATA:-} ]]; then
    warn "x265's benchmark needs a GPU and BLOCKWARP_TEST_DATA, and was skipped"
    exit 0
fi
step "Measuring x265, which takes over an hour of CPU time"
"$venv/bin/python" "$root/bench/encoder/measure.py" --programs "$build/bin" >"$build/encoder.json"
install -D -m 644 "$build/encoder.json" "$root/bench/results/encoder/results.json"
"$venv/bin/python" "$root/bench/encoder/summarise.py"
"$venv/bin/python" "$root/bench/report_comparisons.py"
"$venv/bin/python" "$root/bench/report_headlines.py"
step "Rewrote bench/results/encoder/, docs/performance.md and the README's figures"
