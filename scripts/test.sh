#!/usr/bin/env bash
# Runs the unit tests and the end-to-end tests of a finished build.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$root"
status=0

step "Unit tests"
ctest --preset "$preset" --parallel "$jobs" --progress --no-tests=error || status=1

step "End-to-end tests"
"$scripts/pytest.sh" || status=1
exit $status
