#!/usr/bin/env bash
# Runs the fuzzers of a finished build side by side: briefly and from a fixed seed, as CI does,
# or for SECONDS from a random one. usage: fuzz.sh [SECONDS]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

seconds=${1:-}
[[ $seconds =~ ^([1-9][0-9]*)?$ ]] || die "$seconds: must be a number of seconds"
declare -A seeded_runs=([files]=10000 [options]=20000 [profiles]=3000 [scans]=1500)
declare -A most_bytes=([files]=16384 [options]=256 [profiles]=8192 [scans]=512)
cd "$build"

# Small files of every kind, and the real ones if there are any.
seed_files() {
    local kind
    for kind in -baseline '-sample 1x1' '-sample 2x1 -restart 1' '-sample 4x1,1x2 -restart 2B' \
        -optimize -grayscale -rgb -progressive -arithmetic '-quality 1' '-quality 100'; do
        # shellcheck disable=SC2086
        djpeg -scale 1/8 -crop 48x33+16+24 "$root/docs/images/hero.jpg" |
            cjpeg $kind >"$1/seed${kind// /}" 2>/dev/null
    done
    [[ -z ${BLOCKWARP_TEST_DATA:-} ]] ||
        find "$BLOCKWARP_TEST_DATA/jpeg" -name '*.jp*g' -size -16k -exec cp -f -t "$1" {} +
}

seed_options() {
    printf %s 'search=full:range=8:block=16:rate_weight=0.5:draw=arrows+flow:dump=a\:%03d.flo' >"$1/me"
    printf %s 'method=esa:mb_size=8:dir=both:refs=2:backend=cpu' >"$1/mestimate"
    printf %s 'radius=3:levels=8:softness=1e-1:threads=2' >"$1/oilpaint"
    printf %s 'schedule=gpu:output=gray:max_pixels=99:profile_file=none' >"$1/jpeg"
}

seed_profiles() {
    bin/fuzz-profiles -runs=0 2>/dev/null
    cp valid-profile.json "$1"
}

# A timed run goes on from the corpus of the last.
fuzz() {
    local name=$1 corpus=corpus/$1 limit=("-max_total_time=$seconds")
    if [[ -z $seconds ]]; then
        corpus=seeded/$name
        limit=(-seed=1 "-runs=${seeded_runs[$name]}")
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus" findings
    case $name in
    files) seed_files "$corpus" ;;
    options) seed_options "$corpus" ;;
    profiles) seed_profiles "$corpus" ;;
    esac
    if ! "bin/fuzz-$name" "${limit[@]}" "-max_len=${most_bytes[$name]}" -len_control=0 -reload=0 \
        -timeout=60 "-artifact_prefix=$build/findings/$name-" "$corpus" 2>"$name.log"; then
        grep -v '^#[0-9]' "$name.log" | tail -n 60 >&2
        die "fuzz-$name found a fault; give $build/bin/fuzz-$name the input named above to repeat it"
    fi
    step "fuzz-$name: $(tail -n 1 "$name.log")"
}

step "Fuzzing"
runs=()
for name in "${!seeded_runs[@]}"; do
    fuzz "$name" &
    runs+=($!)
done
status=0
for run in "${runs[@]}"; do
    wait "$run" || status=1
done
exit $status
