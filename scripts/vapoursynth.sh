#!/usr/bin/env bash
# Provides VapourSynth from its wheels, in the cache. Fails, and says why, where it cannot be had.
# usage: vapoursynth.sh headers          print the folder of VapourSynth4.h; any Python will do
#        vapoursynth.sh python ARG...    run a Python that has VapourSynth, MVTools and pytest
#        vapoursynth.sh wheels FOLDER    download VapourSynth and MVTools, for a host with no network
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

home=$cache/vapoursynth
least_python=3.12
vapoursynth='vapoursynth==81'
mvtools='vapoursynth-mvtools==29'
headers=$home/include-${vapoursynth#*==}
# The wheels are on Python's stable ABI, so those for one version serve all later ones.
for_any_python=(--quiet --disable-pip-version-check --no-deps --only-binary :all:
    --python-version "$least_python" --ignore-requires-python)

is_new_enough() {
    "$1" -c "import ensurepip, sys; sys.exit(sys.version_info < (${least_python/./, }))" 2>/dev/null
}

# Debian 12 has only Python 3.11, but pyenv may have a later one, and conda-forge does.
find_python() {
    local python
    for python in python3 python3.{12..15} "${PYENV_ROOT:-$HOME/.pyenv}"/versions/*/bin/python3; do
        if is_new_enough "$python"; then
            echo "$python"
            return
        fi
    done
    command -v micromamba >/dev/null ||
        die "VapourSynth needs Python $least_python or later; install one, or micromamba"
    micromamba create --quiet --yes --prefix "$home/python" --override-channels \
        --channel conda-forge "python=$least_python" >&2 && echo "$home/python/bin/python3"
}

provide_headers() (
    lock vapoursynth
    [[ ! -d $headers ]] || return 0
    "$scripts/install.sh" python >&2
    step "Downloading VapourSynth's headers into $home"
    rm -rf "$home/partial"
    "$venv/bin/pip" install "${for_any_python[@]}" --no-compile --target "$home/partial" "$vapoursynth" >&2
    mv "$home/partial/vapoursynth/include" "$headers"
    rm -rf "$home/partial"
)

provide_python() (
    local python wanted
    lock vapoursynth
    wanted=$(printf '%s\n' "$vapoursynth" "$mvtools" && grep -E '^(numpy|pytest)[>=]' "$scripts/requirements.txt")
    if cmp -s - "$home/venv/requirements.txt" <<<"$wanted" && is_new_enough "$home/venv/bin/python"; then
        return
    fi
    python=$(find_python)
    step "Installing VapourSynth into $home/venv"
    "$python" -m venv --clear "$home/venv"
    xargs "$home/venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: <<<"$wanted" >&2
    echo "$wanted" >"$home/venv/requirements.txt"
)

case ${1:-} in
headers)
    provide_headers
    echo "$headers"
    ;;
python)
    provide_python
    BLOCKWARP_BIN=${BLOCKWARP_BIN:-$build/bin} exec "$home/venv/bin/python" "${@:2}"
    ;;
wheels)
    "$scripts/install.sh" python
    "$venv/bin/pip" download "${for_any_python[@]}" --dest "${2:?name a folder}" "$vapoursynth" "$mvtools"
    ;;
*)
    die "usage: vapoursynth.sh headers | python ARG... | wheels FOLDER"
    ;;
esac
