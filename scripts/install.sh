#!/usr/bin/env bash
# Installs whatever is missing from the named groups: build, codecs, demo, wheel, python, lint, jpeg,
# opencl, drivers, fuzz, bench, bundle, package.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

as_root() {
    if [[ $EUID -eq 0 ]]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "this needs root, and there is no sudo: $*"
    fi
}

installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

update_lists() {
    [[ -z ${lists_updated:-} ]] || return 0
    # One unreachable source must not stop the rest; a package that is lacking fails later.
    as_root apt-get -q update >&2 || warn "some of apt's sources did not answer"
    lists_updated=1
}

apt_install() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        warn "no apt here; assuming that you have installed the equivalents of: $*"
        return
    fi
    for package; do
        installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    step "Installing with apt: ${missing[*]}"
    update_lists
    # Finishes an installation that was interrupted.
    [[ -z $(dpkg --audit) ]] || as_root env DEBIAN_FRONTEND=noninteractive dpkg --configure -a
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=600 \
        install --no-install-recommends "${missing[@]}"
}

apt_offers() {
    installed "$1" || {
        command -v apt-get >/dev/null && update_lists && apt-get --simulate install "$1" &>/dev/null
    }
}

# For any build, apart from FFmpeg's libraries.
install_base() {
    apt_install build-essential cmake ninja-build pkg-config ccache libhwy-dev libtbb-dev libfmt-dev \
        libcli11-dev nlohmann-json3-dev libjpeg-dev libpng-dev libeigen3-dev opencl-c-headers
}

# For any build of FFmpeg.
install_ffmpeg_tools() {
    apt_install nasm curl ca-certificates xz-utils libdav1d-dev zlib1g-dev libffmpeg-nvenc-dev
}

install_build() {
    install_base
    install_ffmpeg_tools
    apt_install libgtest-dev libgmock-dev libbenchmark-dev libx264-dev libnuma-dev
    if command -v nvcc >/dev/null; then
        # It compiles FFmpeg's own CUDA filters, such as scale_cuda.
        command -v clang >/dev/null || apt_install clang
    elif command -v nvidia-smi >/dev/null; then
        warn "this machine has an NVIDIA driver but no CUDA toolkit (nvcc): building for the CPU only"
    fi
}

# For the full FFmpeg.
install_codecs() {
    apt_install libaom-dev libsvtav1enc-dev libvpx-dev libtheora-dev libsnappy-dev \
        libopus-dev libmp3lame-dev libvorbis-dev libspeex-dev libsoxr-dev librubberband-dev \
        libwebp-dev libjxl-dev libopenjp2-7-dev libzimg-dev libvidstab-dev \
        libass-dev libfreetype-dev libfontconfig-dev libfribidi-dev libharfbuzz-dev fonts-dejavu-core \
        libgnutls28-dev libsrt-gnutls-dev libxml2-dev libbz2-dev liblzma-dev libva-dev libdrm-dev
}

install_demo() {
    install_base
    apt_install libavformat-dev libavcodec-dev libavfilter-dev
}

install_wheel() {
    install_base
    install_ffmpeg_tools
    apt_install libopenh264-dev libsvtav1enc-dev libvpx-dev libopus-dev libwebp-dev
    # Debian 12's patchelf is too old for auditwheel.
    "$venv/bin/pip" install --quiet --disable-pip-version-check 'auditwheel>=6.8,<7' \
        'patchelf>=0.17,<0.20' 'wheel>=0.45,<1'
}

install_python() {
    local wanted=$scripts/requirements.txt
    if ! cmp -s "$wanted" "$venv/requirements.txt" || ! "$venv/bin/python" -c '' 2>/dev/null; then
        apt_install python3-venv python3-dev
        step "Installing Python tools into $venv"
        python3 -m venv --clear "$venv"
        "$venv/bin/pip" install --requirement "$wanted"
        cp "$wanted" "$venv/requirements.txt"
    fi
}

install_lint() {
    local tool
    command -v shellcheck >/dev/null || apt_install shellcheck
    command -v git >/dev/null || apt_install git
    for tool in clang-format clang-tidy; do
        if command -v "$tool-$llvm_version" >/dev/null || [[ -x $venv/bin/$tool ]]; then
            continue
        fi
        if apt_offers "$tool-$llvm_version"; then
            apt_install "$tool-$llvm_version"
        else
            step "Installing $tool $llvm_version into $venv"
            "$venv/bin/pip" install "$tool==$llvm_version.*"
        fi
    done
}

# Debian 12's own clang cannot read libstdc++'s ranges; that of later systems can.
install_fuzz() {
    if apt_offers "clang-$llvm_version"; then
        apt_install "clang-$llvm_version" "libclang-rt-$llvm_version-dev"
    else
        apt_install clang libclang-rt-dev
    fi
}

install_jpeg() { apt_install libjpeg-turbo-progs; }
install_opencl() { apt_install pocl-opencl-icd ocl-icd-libopencl1 oclgrind; }

# Mesa's OpenCL driver, and the compilers of Intel's and AMD's.
install_drivers() {
    apt_install mesa-opencl-icd rocm-device-libs "clang-$llvm_version"
    # Later systems give Intel's compiler a package of its own.
    if apt_offers intel-ocloc; then apt_install intel-ocloc; else apt_install intel-opencl-icd; fi
}

install_bench() {
    local nvcc
    apt_install libopencv-video-dev libopencv-contrib-dev
    # Apart, since it asks for another build of OpenCV than the one that the tests use.
    if [[ ! -d $cache/scenedetect ]]; then
        install_python
        step "Installing PySceneDetect into $cache/scenedetect"
        "$venv/bin/pip" install --no-deps --target "$cache/scenedetect" 'scenedetect==0.7.*' platformdirs tqdm
    fi
    nvcc=$(command -v nvcc) || return 0
    apt_install forensics-samples-files
    # A trimmed toolkit lacks nvJPEG, which NVIDIA also publishes as a Python package.
    if [[ $("$nvcc" --version) == *"release 13."* && ! -d $NVJPEG_ROOT ]] &&
        ! "$nvcc" -E -x c++ - <<<'#include <nvjpeg.h>' &>/dev/null; then
        install_python
        step "Installing nvJPEG into $cache/nvjpeg"
        "$venv/bin/pip" install --no-deps --upgrade --target "$cache/nvjpeg" 'nvidia-nvjpeg==13.0.*'
    fi
}

install_bundle() { apt_install git patchelf; }
install_package() { apt_install git dpkg-dev file; }

lock install
for group; do
    "install_$group"
done
