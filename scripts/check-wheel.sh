#!/usr/bin/env bash
# Installs a wheel in a new environment, with VapourSynth, and uses it outside the checkout.
# usage: check-wheel.sh WHEEL
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

wheel=$(realpath -e "${1:?usage: check-wheel.sh WHEEL}")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"

step "Installing ${wheel##*/}"
"$scripts/vapoursynth.sh" python -m venv venv
"$scripts/vapoursynth.sh" wheels wheels
venv/bin/pip install --quiet --disable-pip-version-check --no-compile --only-binary :all: \
    "$wheel" wheels/vapoursynth-*.whl pytest

step "Using it"
PATH=$work/venv/bin:$PATH BLOCKWARP_REQUIRE_VAPOURSYNTH=1 \
    python -I -m pytest -q --noconftest -p no:cacheprovider "$root/tests/install/wheel_checks.py"
