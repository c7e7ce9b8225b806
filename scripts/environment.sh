# shellcheck shell=bash disable=SC2034
# Sourced by ./dev and its scripts: where things are, and how progress and failure are reported.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scripts=$root/scripts
cache=${BLOCKWARP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/blockwarp}
venv=$cache/venv
export NVJPEG_ROOT=${NVJPEG_ROOT:-$cache/nvjpeg/nvidia/cu13}
jobs=${BLOCKWARP_JOBS:-$(nproc)}
# Not empty in CI's quick mode: FFmpeg and x265 are less optimised, and ASan skips the narrow vectors.
# It ends the names of FFmpeg's and x265's trees.
quick=
[[ ${BLOCKWARP_QUICK:-} != 1 ]] || quick=-quick
ffmpeg_series=9.0
x265_series=4.1
llvm_version=22

step() { printf '==> %s\n' "$*" >&2; }
warn() { printf 'warning: %s\n' "$*" >&2; }
die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# select_preset NAME: sets `preset`, and `build` to its folder in CMakePresets.json.
select_preset() {
    preset=$1
    build=$root/build
    [[ $preset == dev ]] || build+=-$preset
    export BLOCKWARP_PRESET=$preset
}
select_preset "${BLOCKWARP_PRESET:-dev}"

# lock NAME: keeps other checkouts out of that part of the cache until this script ends.
lock() {
    local descriptor
    mkdir -p "$cache"
    exec {descriptor}>"$cache/$1.lock"
    if ! flock --nonblock "$descriptor"; then
        step "Waiting for another build to finish with $cache/$1"
        flock "$descriptor"
    fi
}

# NVIDIA's installer leaves nvcc off the PATH.
if ! command -v nvcc >/dev/null && [[ -x /usr/local/cuda/bin/nvcc ]]; then
    PATH+=:/usr/local/cuda/bin
fi
