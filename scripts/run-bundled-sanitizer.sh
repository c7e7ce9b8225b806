#!/usr/bin/env bash
# Runs the GPU unit tests of the bundle that it lies in under a tool of compute-sanitizer.
set -euo pipefail
tool=${1:?usage: run-sanitizer memcheck|racecheck}
cd "$(dirname "${BASH_SOURCE[0]}")"
export BLOCKWARP_REQUIRE_GPU=1

# The sanitizer counts a failed allocation as an error, and needs GPU memory itself.
filter='*/cuda:CudaGuest.*-*GpuMemoryRunsOut*'
# A million candidates take racecheck too long. Other tests span several candidate tiles too.
[[ $tool != racecheck ]] || filter+=':*AtTheLongestRange*'

# The tools are slow on the host's side, so each core gets a share of the tests.
shards=$(nproc)
seq 0 $((shards - 1)) | xargs -P "$shards" -I{} \
    env GTEST_TOTAL_SHARDS="$shards" GTEST_SHARD_INDEX={} \
    compute-sanitizer --tool "$tool" --error-exitcode 1 \
    bin/blockwarp-tests-unit --gtest_brief=1 --gtest_filter="$filter"
echo "$tool found nothing."
