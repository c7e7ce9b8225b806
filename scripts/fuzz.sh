#!/usr/bin/env bash
# Runs the JPEG fuzzers of a finished build side by side: briefly and from a fixed seed, as CI does,
# or for SECONDS from a random one. usage: fuzz.sh [SECONDS]
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

seconds=${1:-}
[[ $seconds =~ ^([1-9][0-9]*)?$ ]] || die "$seconds: must be a number of seconds"
declare -A seeded_runs=([files]=10000 [scans]=1500)
declare -A most_bytes=([files]=16384 [scans]=512)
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

# A timed run goes on from the corpus of the last.
fuzz() {
    local name=$1 corpus=corpus/$1 limit=("-max_total_time=$seconds")
    if [[ -z $seconds ]]; then
        corpus=seeded/$name
        limit=(-seed=1 "-runs=${seeded_runs[$name]}")
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus" findings
    [[ $name != files ]] || seed_files "$corpus"
    if ! "bin/fuzz-$name" "${limit[@]}" "-max_len=${most_bytes[$name]}" -len_control=0 -reload=0 \
        -timeout=60 "-artifact_prefix=$build/findings/$name-" "$corpus" 2>"$name.log"; then
        grep -v '^#[0-9]' "$name.log" | tail -n 60 >&2
        die "fuzz-$name found a fault; give $build/bin/fuzz-$name the input named above to repeat it"
    fi
    step "fuzz-$name: $(tail -n 1 "$name.log")"
}

step "Fuzzing"
fuzz files &
files=$!
fuzz scans &
status=0
wait $! || status=1
wait $files || status=1
exit $status
