#!/usr/bin/env bash
# Runs the filters on the sample scene, or on the clip named, and says what to look at.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

out=$build/demo
clip=$(realpath -m "${1:-$out/scene.y4m}")
mkdir -p "$out"
cd "$out"
if [[ $# -eq 0 ]]; then
    step "Rendering the sample scene"
    rm -f "$clip"
    "$build/bin/blockwarp-scene" -o "$clip"
fi

# render OUTPUT FILTER. H.264 in 4:2:0, which takes even sizes only, plays everywhere.
render() {
    step "$2"
    "$build/bin/ffmpeg" -hide_banner -nostdin -v warning -stats -y -i "$clip" -an \
        -vf "$2,pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p" \
        -c:v libx264 -preset veryfast -crf 18 "$1"
}

step "Devices (the first usable one is used)"
"$build/bin/blockwarp" devices
render arrows.mp4 gpu_me=draw=arrows:dump=vectors.csv
render flow.mp4 gpu_me=draw=flow
render partition.mp4 gpu_me=goal=coding:draw=blocks+cost
render painting.mp4 gpu_oilpaint=softness=0.25

cat <<END

Look at these:
  $out/arrows.mp4      the motion vectors
  $out/flow.mp4        the motion as colour
  $out/partition.mp4   the blocks that an HEVC encoder would choose, and their cost
  $out/painting.mp4    the clip in oils
  $out/vectors.csv     a row for each block
END
