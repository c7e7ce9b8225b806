#!/usr/bin/env bash
# Runs the GPU unit tests of the bundle that it lies in under a tool of compute-sanitizer.
set -euo pipefail
tool=${1:?usage: run-sanitizer memcheck|racecheck}
cd "$(dirname "${BASH_SOURCE[0]}")"
export BLOCKWARP_REQUIRE_GPU=1

# The sanitizer counts a failed allocation as an error, and needs GPU memory itself.
filter='*/cuda:CudaGuest.*:CudaGraphs.*-*GpuMemoryRunsOut*'
# A million candidates and long streams take racecheck too long. Other tests run the same kernels,
# over several candidate tiles too.
[[ $tool != racecheck ]] || filter+=':*AtTheLongestRange*:CudaGraphs.*'

# A report does not say which test it is from, so each test has a process of its own.
# Racecheck 2025.3 now and then loses a launch when several threads launch, even in a trivial
# program. Such a run proves nothing, and is repeated if nothing else went wrong.
check() {
    local report lost='failure to track a kernel launch.*PASSED  ] 1 test.*: 1 hazard displayed'
    for _ in 1 2 3; do
        report=$(compute-sanitizer --tool "$1" --error-exitcode 1 \
            bin/blockwarp-tests-unit --gtest_brief=1 --gtest_filter="$2" 2>&1) && return
        [[ $report =~ $lost ]] || break
        echo "$1 lost track of a launch in $2."
    done
    printf '==> %s\n%s\n' "$2" "$report"
    return 1
}
export -f check

tests=$(bin/blockwarp-tests-unit --gtest_list_tests --gtest_filter="$filter" |
    awk '/^[^ ]/ { suite = $1 } /^ / { print suite $1 }')
# The tools are slow on the host's side, so every core runs one.
xargs -P "$(nproc)" -n 1 bash -c 'check "$@"' check "$tool" <<<"${tests:?no test matches}"
echo "$tool found nothing in $(wc -l <<<"$tests") tests."
