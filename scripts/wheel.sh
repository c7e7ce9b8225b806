#!/usr/bin/env bash
# Builds the manylinux wheel: the Python package, the command and the VapourSynth plugin, with every
# library that they need. Only that of the preset `release`, which suits every GPU, goes to dist/.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
source "$scripts/third-party.sh"

work=$root/build-wheel
out=$build/dist
[[ $preset != release ]] || out=$root/dist
command -v nvcc >/dev/null || warn "there is no CUDA toolkit (nvcc), so the wheel will lack CUDA"
# The stable ABI takes Python 3.12 or later, as VapourSynth does.
python=${BLOCKWARP_PYTHON:-$("$scripts/vapoursynth.sh" python -c 'import sys; print(sys.executable)')}
vapoursynth_headers=$("$scripts/vapoursynth.sh" headers)
"$scripts/build-ffmpeg.sh" "$work/ffmpeg" lgpl

step "Building the wheel ($preset)"
stage=$work/stage
rm -rf "$stage" "$build/dist"
cmake_flags=("--preset=$preset" -DBLOCKWARP_COMMAND=ON "-DCMAKE_PREFIX_PATH=$work/ffmpeg"
    "-DVapourSynth_INCLUDE_DIR=$vapoursynth_headers" "-DBLOCKWARP_WERROR=${BLOCKWARP_WERROR:-OFF}"
    -DCMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER=ccache)
# CC, CXX and the build folder are those that let ccache find the objects of other builds.
CC=${CC:-cc} CXX=${CXX:-c++} CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CMAKE_BUILD_PARALLEL_LEVEL=$jobs \
    logged "$python" -m pip wheel --verbose --no-deps --wheel-dir "$stage/plain" "$root" \
    "--config-settings=build-dir=$work" "${cmake_flags[@]/#/--config-settings=cmake.args=}"

step "Adding the libraries that it needs, and their licences"
# FFmpeg's libraries use the libblockwarp that the command has loaded from the package.
PATH=$venv/bin:$PATH LD_LIBRARY_PATH=$work/ffmpeg/lib \
    logged auditwheel repair --strip --exclude 'libblockwarp.so.*' --wheel-dir "$stage/repaired" "$stage"/plain/*.whl
logged "$venv/bin/wheel" unpack --dest "$stage/files" "$stage"/repaired/*.whl
"$venv/bin/python" "$scripts/wheel_licences.py" "$stage"/files/* "$work"
logged "$venv/bin/wheel" pack --dest-dir "$stage" "$stage"/files/*

wheel=$(basename "$stage"/*.whl)
mkdir -p "$out"
mv "$stage/$wheel" "$out"
# The LGPL asks that FFmpeg's source be offered wherever the wheel is.
unpack "$(readlink "$work/ffmpeg/ffmpeg-source")" "$stage/ffmpeg"
"$root/ffmpeg_filter/graft.sh" "$stage/ffmpeg"
tar -C "$stage" -czf "$out/blockwarp-ffmpeg-source.tar.gz" ffmpeg
echo "$out/$wheel"
