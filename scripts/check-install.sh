#!/usr/bin/env bash
# Installs blockwarp in each way, outside the checkout, and uses it from there.
# usage: check-install.sh [prefix|deb|fetch|gpus...]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
source "$scripts/third-party.sh"

[[ $# -gt 0 ]] || set -- prefix deb fetch gpus
"$scripts/install.sh" package
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir user
cp "$root"/tests/install/CMakeLists.txt "$root"/examples/{pair.cpp,stream.c} user
pair_found='64x64 at (64, 64): (5, -2), distortion 0'

# prints TEXT COMMAND...: the command must succeed, and TEXT be in its output.
prints() {
    local output
    output=$("${@:2}" 2>&1) || die "${*:2} failed: $output"
    [[ $output == *"$1"* ]] || die "expected '$1' of ${*:2}: $output"
}

use_programs() {
    local bin=$1/bin program
    ! find "$bin" "$1"/lib* -maxdepth 1 ! -type d ! -name '*blockwarp*' | grep . ||
        die "these would shadow the system's"
    for program in "$bin"/*; do
        ! ldd "$(realpath "$program")" | grep -E 'lib(blockwarp|av|sw|x265)' | grep -vF "=> $1/" ||
            die "$program loads these from outside $1"
    done

    local ffmpeg=("$bin/blockwarp-ffmpeg" -nostdin -y -v warning)
    "${ffmpeg[@]}" -f lavfi -i testsrc2=s=192x128:d=0.2 in.y4m
    "${ffmpeg[@]}" -i in.y4m -vf gpu_me=dump=filter.csv,gpu_oilpaint out.mp4
    "$bin/blockwarp" me in.y4m --dump command.csv -q -y
    cmp filter.csv command.csv
    prints $'\n4,0.16' cat command.csv
    prints h264 "$bin/blockwarp-ffprobe" out.mp4
    local hinted='hints for 4 of 4'
    prints "$hinted" "$bin/blockwarp-x265" in.y4m --gpu-me prune --gpu-me-backend cpu -o out.265
    prints "$hinted" "${ffmpeg[@]}" -v info -i in.y4m -x265-params gpu-me=prune:gpu-me-backend=cpu out.265
    prints '.TH BLOCKWARP' cat "$1/share/man/man1/blockwarp.1"
    prints 'complete -o' cat "$1/share/bash-completion/completions/blockwarp"
}

use_library() {
    local lib flags
    lib=$(dirname "$1"/lib*/libblockwarp.so)
    read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs blockwarp)
    cc -o stream user/stream.c "${flags[@]}" "-Wl,-rpath,$lib"
    prints 'the middle one from (-3.00, 0.00)' ./stream

    rm -rf found
    logged cmake -S user -B found -G Ninja -DCMAKE_PREFIX_PATH="$1"
    prints "blockwarp_DIR:PATH=$1/" cat found/CMakeCache.txt
    logged cmake --build found
    prints "$pair_found" found/pair
}

check_prefix() {
    step "Using ./dev install, after moving its prefix"
    logged "$root/dev" install "first place"
    mv "first place" moved
    use_programs "$work/moved"
    use_library "$work/moved"
}

check_deb() {
    step "Using the .deb"
    logged cpack --config "$build/CPackConfig.cmake" -B package
    prints libtbb dpkg-deb --field package/blockwarp_*.deb Depends
    dpkg-deb --extract package/blockwarp_*.deb unpacked
    use_programs "$work/unpacked/usr"
    use_library "$work/unpacked/usr"
}

check_fetch() {
    step "Using FetchContent, without CUDA"
    # A repository of the files as they are now, committed or not.
    git init -q -b main origin
    git -C "$root" ls-files -z -co --exclude-standard |
        tar -C "$root" -c --null --ignore-failed-read -T - | tar -C origin -x
    git -C origin add --all
    git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit -q -m Snapshot

    # Unoptimised and in few units, since ccache knows the objects only by other paths.
    logged cmake -S user -B fetching -G Ninja -DBLOCKWARP_URL="file://$work/origin" \
        -DBLOCKWARP_CUDA=OFF -DBLOCKWARP_WERROR="${BLOCKWARP_WERROR:-OFF}" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_PROJECT_blockwarp_INCLUDE="$root/cmake/Quick.cmake"
    logged cmake --build fetching --parallel "$jobs"
    prints "$pair_found" fetching/pair
}

# To compile for them all would take CI too long, so the ways above use the development build.
check_gpus() {
    command -v nvcc >/dev/null || return 0
    step "Checking which GPUs a build is for"
    local configure=(cmake -S "$root" -B gpus -G Ninja -DBLOCKWARP_DEVELOP=OFF -DBLOCKWARP_COMMAND=OFF)
    prints '(75-real, 80-real, 86-real, 87-real, 89-real, 90-real' "${configure[@]}"
    prints '(86-real, 90-real, 75-virtual, 90-virtual)' "${configure[@]}" '-DBLOCKWARP_CUDA_ARCHITECTURES=90;86'
    prints '-real, 75-virtual)' "${configure[@]}" -DBLOCKWARP_CUDA_ARCHITECTURES=native
}

for way; do
    "check_$way"
done
step "These work: $*"
