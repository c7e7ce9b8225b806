#!/usr/bin/env bash
# Grafts the filters and the decoder into trimmed builds of older FFmpeg series, and runs their
# tests on each. Run `./dev build` first. usage: check-ffmpeg-series.sh [SERIES...]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

[[ $# -gt 0 ]] || set -- 8.1 7.1
[[ -e $build/lib/libblockwarp.so ]] || die "run ./dev build first"
"$scripts/install.sh" python jpeg

# What the tests use, apart from those that need real clips, a GPU or the command. The ffmpeg program
# itself brings a few more filters.
components=(--disable-everything --disable-network --disable-asm --enable-indev=lavfi
    '--enable-protocol=concat,fd,file,pipe' '--enable-demuxer=concat,image_pgm_pipe,rawvideo'
    '--enable-decoder=pgm,rawvideo,wrapped_avframe' '--enable-encoder=rawvideo,wrapped_avframe'
    '--enable-muxer=framemd5,null,rawvideo,yuv4mpegpipe'
    '--enable-filter=gpu_me,codecview,mestimate,metadata,movie,scale,select,setpts,settb,split'
    '--enable-filter=gpu_oilpaint,color,hstack,loop,overlay,sendcmd,setparams,showinfo,testsrc2'
    '--enable-filter=negate,pad,reverse'
    '--enable-decoder=gpu_jpeg,mjpeg' '--enable-demuxer=avi,image2,image_jpeg_pipe'
    '--enable-parser=mjpeg,pnm')

for series; do
    prefix=$build/ffmpeg-$series
    "$scripts/build-ffmpeg.sh" "$prefix" trimmed "$series" "${components[@]}"
    cp -P "$build"/lib/libblockwarp.so* "$prefix/lib"
    step "Testing on FFmpeg $series"
    env -u BLOCKWARP_TEST_DATA BLOCKWARP_BIN="$prefix/bin" \
        "$venv/bin/python" -m pytest -q -m 'not gpu' -k 'not blockwarp_me and not [blockwarp]' \
        "$root/tests/ffmpeg_filter" "$root"/tests/jpeg_gpu/test_jpeg_{decoder,options}.py
done
