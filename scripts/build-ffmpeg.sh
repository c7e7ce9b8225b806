#!/usr/bin/env bash
# Builds FFmpeg in the cache, and installs it under PREFIX, beside libblockwarp.
# usage: build-ffmpeg.sh PREFIX [full | lean | lgpl | trimmed SERIES CONFIGURE_FLAG...]
#
#   full     What Debian's FFmpeg commonly reads and writes, on the system's libraries. The default.
#   lean     Only x264, x265 and dav1d of those libraries, so that a bundle stays small.
#   lgpl     The wheel's: libraries alone, with nothing under the GPL.
#   trimmed  What the flags ask for.
#
# All have our filters and decoder. They are linked against a stub made from the public headers,
# and find the real library at run time, through $ORIGIN/../lib. So one tree serves every
# checkout, a change to the library rebuilds nothing here, and the command can link to these libav*
# libraries without a cycle.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
source "$scripts/third-party.sh"

prefix=$(realpath -m "$1")
variant=${2:-full}
series=${3:-$ffmpeg_series}

# Without autodetection, what happens to be installed cannot change the build or swell a bundle.
# DT_RPATH, unlike DT_RUNPATH, is not overridden by LD_LIBRARY_PATH.
flags=(--cc='ccache cc' --enable-shared --disable-static --disable-debug --disable-doc
    --disable-autodetect '--extra-ldflags=-Wl,--disable-new-dtags')
[[ -z $quick ]] || flags+=(--optflags=-Og)
lean=(--enable-{libblockwarp,gpl,libx264,libx265,libdav1d,zlib})
if command -v clang >/dev/null; then lean+=(--enable-cuda-llvm); fi
case $variant in
full)
    flags+=("${lean[@]}" --enable-lib{aom,svtav1,vpx,theora,snappy}
        --enable-lib{opus,mp3lame,vorbis,speex,soxr,rubberband}
        --enable-lib{webp,jxl,openjpeg,zimg,vidstab}
        --enable-lib{ass,freetype,fontconfig,fribidi,harfbuzz}
        --enable-{gnutls,libsrt,libxml2,bzlib,lzma,iconv,vaapi,libdrm})
    ;;
lean) flags+=("${lean[@]}") ;;
lgpl)
    flags+=(--disable-{programs,avdevice} --enable-{zlib,iconv}
        --enable-lib{blockwarp,openh264,dav1d,svtav1,vpx,opus,webp} ${quick:+--disable-x86asm})
    ;;
trimmed) flags+=(--enable-libblockwarp "${@:4}") ;;
*) die "$variant: must be full, lean, lgpl or trimmed" ;;
esac

find_tarball() {
    if [[ -n ${BLOCKWARP_FFMPEG_TARBALL:-} && $series == "$ffmpeg_series" ]]; then
        realpath -e "$BLOCKWARP_FFMPEG_TARBALL"
    elif ! "$scripts/fetch-source.sh" ffmpeg "$series"; then
        [[ $series == "$ffmpeg_series" ]] || return
        warn "FFmpeg $series could not be downloaded; trying 7.1"
        "$scripts/fetch-source.sh" ffmpeg 7.1
    fi
}

provide_nvidia_headers() {
    local headers
    if ! pkg-config --atleast-version=12.1.14.0 ffnvcodec; then
        if ! headers=$("$scripts/fetch-source.sh" nv-codec-headers 12.1); then
            warn "no ffnvcodec headers of 12.1 or later: FFmpeg will lack NVDEC and CUDA frames"
            return
        fi
        unpack "$headers" "$work/nv-codec-headers"
        make -s -C "$work/nv-codec-headers" install PREFIX="$deps"
    fi
    flags+=(--enable-ffnvcodec --enable-nvdec --enable-cuvid --enable-nvenc)
}

configure() {
    local settings
    settings=$({
        echo "${flags[*]}"
        cc --version
        pkg-config --modversion x264 x265 dav1d 2>&1 || true
        cat configure libavfilter/allfilters.c libavcodec/allcodecs.c
    } | digest)
    [[ $settings != "$(cat "$work/configured" 2>/dev/null)" ]] || return 0
    step "Configuring $name"
    # make does not notice when a wrapper's library changes under it.
    rm -f "$work/configured" libavcodec/lib*.o
    logged ./configure "${flags[@]}"
    echo "$settings" >"$work/configured"
}

stamp=$prefix/ffmpeg.stamp
inputs=$({
    echo "$series ${flags[*]} ${BLOCKWARP_FFMPEG_TARBALL:-}"
    cat "$0" "$root"/ffmpeg_filter/*.{c,h,sh} "$root"/include/blockwarp/*.h
} | digest)
[[ ! -e $prefix/lib/libavcodec.so || ! -e $prefix/ffmpeg-tree ||
    $inputs != "$(cat "$stamp" 2>/dev/null)" ]] || exit 0
rm -f "$stamp"

tarball=$(find_tarball) ||
    die "could not get FFmpeg's source; name a release tarball in BLOCKWARP_FFMPEG_TARBALL"
name=$(basename "$tarball" | sed -E 's/(\.orig)?\.tar.*//; s/_/-/')-$variant$quick
work=$cache/$name
deps=$work/deps
lock "$name"
export PKG_CONFIG_PATH=$deps/lib/pkgconfig:$prefix/x265-tree/deps/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
# Through the environment, because no quoting gets $ORIGIN past both configure and make.
# shellcheck disable=SC2016
export LD_RUN_PATH='$ORIGIN/../lib'

unpack "$tarball" "$work/src"
provide_nvidia_headers
provide_stub "$deps"
"$root/ffmpeg_filter/graft.sh" "$work/src"
cd "$work/src"
configure
step "Building $name in $work (a first, full build takes about 15 CPU minutes)"
logged make -j "$jobs"
# -C spares unchanged headers their timestamps, and so the command a recompilation.
parts=(install-libs install-headers)
[[ $variant == lgpl ]] || parts+=(install-progs)
logged make "${parts[@]}" prefix="$prefix" INSTALL='install -C'
# shellcheck disable=SC2016
sed -i 's|/usr/local|${pcfiledir}/../..|' "$prefix"/lib/pkgconfig/lib{av,sw}*.pc
ln -sfn "$work" "$prefix/ffmpeg-tree"
ln -sfn "$tarball" "$prefix/ffmpeg-source"
echo "$inputs" >"$stamp"
