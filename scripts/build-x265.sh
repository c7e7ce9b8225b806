#!/usr/bin/env bash
# Builds x265 in the cache, and installs it under PREFIX, beside libblockwarp.
# usage: build-x265.sh PREFIX [stock]
#
# By default that is libx265 and the x265 command, with the graft, for 8 and 10 bits. Like FFmpeg,
# they are linked against a stub. `stock` gives x265-stock instead, for the tests to compare with:
# ungrafted, for 8 bits and without assembly.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
source "$scripts/third-party.sh"

prefix=$(realpath -m "$1")
name=x265${2:+-stock}
work=$cache/$name-$x265_series$quick

# compile FOLDER CMAKE_FLAG...
compile() {
    logged cmake -S "$work/src/source" -B "$work/$1" -G Ninja -Wno-deprecated \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        ${quick:+'-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG'} "${@:2}"
    logged cmake --build "$work/$1" --parallel "$jobs"
}

build_grafted() {
    provide_stub "$work/deps"
    "$root/encoder/graft.sh" "$work/src"
    step "Building x265 in $work (a first, full build takes about 10 CPU minutes)"
    export PKG_CONFIG_PATH=$work/deps/lib/pkgconfig
    compile 10-bit -DHIGH_BIT_DEPTH=ON -DEXPORT_C_API=OFF -DENABLE_SHARED=OFF -DENABLE_CLI=OFF \
        ${quick:+-DENABLE_ASSEMBLY=OFF}
    # shellcheck disable=SC2016
    compile 8-bit -DEXTRA_LIB="$work/10-bit/libx265.a" -DLINKED_10BIT=ON \
        -DCMAKE_INSTALL_PREFIX="$work/deps" -DCMAKE_INSTALL_RPATH='$ORIGIN/../lib' \
        -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DEXTRA_LINK_FLAGS=-Wl,--disable-new-dtags
    logged cmake --install "$work/8-bit"
    install -C -D -t "$prefix/bin" "$work/deps/bin/x265"
    install -C -D -t "$prefix/lib" "$work"/deps/lib/libx265.so.*
    ln -sfn "$work" "$prefix/x265-tree"
}

build_stock() {
    local tree=$work/src
    source "$root/encoder/anchors.sh"
    source "$root/encoder/cmake4.sh"
    edit CMakeLists.txt
    allow_cmake_4
    save
    step "Building an ungrafted x265 in $work"
    compile 8-bit -DENABLE_ASSEMBLY=OFF -DENABLE_SHARED=OFF
    install -C -D "$work/8-bit/x265" "$prefix/bin/x265-stock"
}

stamp=$prefix/$name.stamp
inputs=$({
    echo "$work ${BLOCKWARP_X265_TARBALL:-}"
    cat "$0" "$root"/encoder/{gpu_me*,*.sh} "$root"/include/blockwarp/*
} | digest)
[[ ! -x $prefix/bin/$name || ! -d $work || $inputs != "$(cat "$stamp" 2>/dev/null)" ]] || exit 0
rm -f "$stamp"

tarball=${BLOCKWARP_X265_TARBALL:-$("$scripts/fetch-source.sh" x265 "$x265_series")} ||
    die "could not get x265's source; name a tarball of $x265_series in BLOCKWARP_X265_TARBALL"
lock "${work##*/}"
unpack "$tarball" "$work/src"
if [[ $name == x265 ]]; then build_grafted; else build_stock; fi
echo "$inputs" >"$stamp"
