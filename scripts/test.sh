#!/usr/bin/env bash
# Runs the unit tests and the end-to-end tests of a finished build.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$root"
status=0

step "Unit tests"
ctest --preset "$preset" --parallel "$jobs" --progress --no-tests=error || status=1

step "End-to-end tests"
# A file's tests stay together, since they share fixtures that are slow to start, such as Ray.
parallel=(--numprocesses "$jobs" --maxprocesses 4 --dist loadfile)
# VapourSynth needs a Python of its own. Where there is none, the usual one reports its tests as skipped.
if "$scripts/vapoursynth.sh" python -c ''; then
    "$scripts/pytest.sh" "${parallel[@]}" --ignore tests/vapoursynth || status=1
    step "Tests in VapourSynth"
    "$scripts/vapoursynth.sh" python -m pytest tests/vapoursynth || status=1
else
    warn "the VapourSynth plugin is not tested"
    "$scripts/pytest.sh" "${parallel[@]}" || status=1
fi
exit $status
