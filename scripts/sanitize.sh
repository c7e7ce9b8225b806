#!/usr/bin/env bash
# Runs the tests of the finished builds `sanitize` and `threads`.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$root"
# These builds have no back end for a GPU.
unset BLOCKWARP_REQUIRE_GPU BLOCKWARP_REQUIRE_OPENCL

select_preset sanitize
step "Unit tests under AddressSanitizer and UndefinedBehaviorSanitizer"
# The quick mode keeps the wide vectors, which reach furthest past a row's end. It misses the little
# code that only the narrow ones have.
seq 0 $((jobs - 1)) | xargs -P "$jobs" -I{} env GTEST_TOTAL_SHARDS="$jobs" GTEST_SHARD_INDEX={} \
    "$build/bin/blockwarp-tests-unit" --gtest_brief=1 ${quick:+'--gtest_filter=-*/SSE4:*/SCALAR'}

step "The command's faults under the same, with a check for leaks"
"$scripts/pytest.sh" -q tests/cli/test_faults.py

select_preset threads
# Older runtimes of ThreadSanitizer crash where the kernel spreads mappings widely. A container may
# forbid switching that off.
unspread=(setarch --addr-no-randomize)
"${unspread[@]}" true 2>/dev/null || unspread=()

step "Eight threads in each engine under ThreadSanitizer"
"${unspread[@]}" "$build/bin/blockwarp-load" --gtest_brief=1

# FFmpeg must be instrumented too, or its atomic reference counts would look like races.
prefix=$build/ffmpeg
"${unspread[@]}" "$scripts/build-ffmpeg.sh" "$prefix" trimmed "$ffmpeg_series" \
    --extra-{c,ld}flags=-fsanitize=thread --extra-cflags=-g1 --optflags=-O1 --disable-stripping \
    --disable-{everything,network,asm,avdevice,swresample,ffprobe} --enable-protocol=file \
    --enable-demuxer=image_pgm_pipe --enable-parser=pnm --enable-decoder=pgm \
    --enable-filter={gpu_me,gpu_oilpaint,split} --enable-encoder=wrapped_avframe \
    --enable-muxer=yuv4mpegpipe
cp -P "$build"/lib/libblockwarp.so* "$prefix/lib"
step "Four filters at once under ThreadSanitizer"
BLOCKWARP_BIN=$prefix/bin "${unspread[@]}" "$venv/bin/python" -m pytest -q \
    tests/ffmpeg_filter/test_filter_load.py -k four_filters
