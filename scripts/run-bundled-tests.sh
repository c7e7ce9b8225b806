#!/usr/bin/env bash
# Runs every test of the bundle that it lies in. It needs python3 with pytest, numpy and Pillow.
# BLOCKWARP_REQUIRE_GPU=1 fails without a GPU; BLOCKWARP_TEST_DATA names the real clips.
set -uo pipefail
if [[ -n ${BLOCKWARP_TEST_DATA:-} ]]; then
    BLOCKWARP_TEST_DATA=$(realpath "$BLOCKWARP_TEST_DATA")
fi
cd "$(dirname "${BASH_SOURCE[0]}")" || exit
status=0

bin/blockwarp devices || status=1
for program in bin/blockwarp-tests-*; do
    echo "==> $program"
    "$program" --gtest_brief=1 || status=1
done

echo "==> pytest"
BLOCKWARP_BIN=$PWD/bin python3 -m pytest -q "$@" || status=1

if ((status)); then echo "Some tests failed."; else echo "All tests passed."; fi
exit $status
