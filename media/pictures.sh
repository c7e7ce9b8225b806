#!/usr/bin/env bash
# Redraws docs/images/ from the sample scene. Run it after `./dev build`, or name the folder that
# holds ffmpeg and blockwarp-scene.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
bin=${1:-$root/build/bin}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The scene is composed for its frame 60. Keep that one and its two neighbours.
"$bin/blockwarp-scene" -o - --frames 62 |
    "$bin/ffmpeg" -v error -i - -vf trim=start_frame=59 "$work/scene.y4m"

# picture NAME GRAPH: saves the middle frame that the filter graph gives.
picture() {
    local to_jpeg=scale=out_color_matrix=bt601:out_range=full,format=yuvj444p
    "$bin/ffmpeg" -v error -y -i "$work/scene.y4m" \
        -vf "setparams=colorspace=bt709,$2,trim=start_frame=1,$to_jpeg" \
        -frames:v 1 -q:v 5 -bitexact "$root/docs/images/$1.jpg"
    echo "docs/images/$1.jpg"
}

detail=crop=640:360:500:90
whole=scale=640:360:flags=lanczos

picture hero "gpu_me=draw=arrows+blocks"
picture arrows "gpu_me=draw=arrows,$detail"
picture blocks "gpu_me=draw=blocks,$detail"
picture flow "gpu_me=draw=flow,$whole"
picture cost "gpu_me=draw=cost,$whole"
picture prediction "gpu_me=show=prediction,$detail"
picture residual "gpu_me=show=residual,$detail"

brush=crop=480:320:560:110
picture paint-source "$brush"
picture paint-default "gpu_oilpaint,$brush"
for option in radius=2 radius=12 levels=6 levels=256 softness=0.5 softness=1; do
    picture "paint-${option/=/-}" "gpu_oilpaint=$option,$brush"
done
