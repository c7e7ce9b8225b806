#!/usr/bin/env bash
# Runs each filter on the sample scene, or on the clip named, and says what to look at.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

out=$build/demo
clip=${1:+$(realpath "$1")}
mkdir -p "$out"
cd "$out"
PATH=$build/bin:$PATH

# film NAME SCENE_OPTION...: three seconds of the sample scene.
film() {
    blockwarp-scene --size 640x360 --frames 90 -o - "${@:2}" | blockwarp me - --draw none -qy -o "$1"
}

# show WHAT ARGUMENT... OUTPUT
results=()
show() {
    step "blockwarp ${*:2}"
    blockwarp "${@:2}" -y
    results+=("$(printf '  %-16s %s' "${*: -1}" "$1")")
}

if [[ -z $clip ]]; then
    step "Rendering the sample scene"
    film scene.mp4
    film noisy.mp4 --noise 12
    film shaky.mp4 --shake 10
fi
scene=${clip:-scene.mp4} noisy=${clip:-noisy.mp4} shaky=${clip:-shaky.mp4}

step "Devices (the first usable one is used)"
blockwarp devices
show "${noisy##*/} without its noise" denoise "$noisy" -o clean.mp4
show "${shaky##*/} with a steady camera" stabilize "$shaky" -o steady.mp4
show "${scene##*/} at a quarter of its speed" interpolate "$scene" --slow 4 -o slow.mp4
show "${scene##*/} in oils" oilpaint "$scene" --softness 0.25 -o painting.mp4
show "its motion as arrows, and as rows in vectors.csv" me "$scene" --dump vectors.csv -o arrows.mp4
show "its motion as colour" me "$scene" --draw flow -o flow.mp4

printf '\nLook at these, in %s:\n' "$out"
printf '%s\n' "${results[@]}"
if [[ $preset == demo ]]; then
    echo "This quick build has no CUDA and is not the fastest. ./dev build adds CUDA, FFmpeg and x265."
fi
