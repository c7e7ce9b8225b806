#!/usr/bin/env bash
# Tests both ends of each range of versions that the project declares, on a finished build. Each end
# has an environment in the cache, whose Python comes from micromamba. Only the extension is compiled.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
source "$scripts/third-party.sh"
cd "$root"

command -v micromamba >/dev/null || die "this needs micromamba, to install other versions of Python"
[[ -x $build/bin/blockwarp ]] || die "$build is not built: run ./dev test"
lock versions
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT

ends() { "$venv/bin/python" "$scripts/version_ends.py" "$@"; }

# prepare END: sets `bin` to the programs of that end's environment, and builds its package in `stage`.
prepare() {
    local folder=$cache/versions/$1 wanted
    bin=$folder/bin
    wanted=$(ends "$1")
    step "Versions, $1: ${wanted//$'\n'/ }"
    if [[ $wanted != "$(cat "$folder/wanted.txt" 2>/dev/null)" ]]; then
        rm -rf "$folder"
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge \
            "$(head -n 1 <<<"$wanted")" pip
        tail -n +2 <<<"$wanted" | "$bin/python" -m pip install --quiet --no-compile \
            --root-user-action ignore --only-binary :all: --requirement /dev/stdin
        echo "$wanted" >"$folder/wanted.txt"
    fi

    stage=$work/$1
    mkdir -p "$stage/bin" "$stage/python/blockwarp"
    ln -s "$build"/bin/* "$stage/bin"
    ln -s "$build/lib" "$stage/lib"
    ln -s "$root"/python/blockwarp/*.py "$stage/python/blockwarp"
    compile_extension
    export BLOCKWARP_BIN=$stage/bin
}

# Unoptimised, since it only passes calls on.
compile_extension() {
    local nanobind headers suffix
    nanobind=$(dirname "$("$bin/python" -m nanobind --include_dir)")
    headers=$("$bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
    suffix=$("$bin/python" -c 'import sysconfig; print(sysconfig.get_config_var("EXT_SUFFIX"))')
    printf '#include "%s"\n' python/native/*.cpp >"$stage/extension.cpp"
    printf '%s\0' "$stage/extension.cpp" "$nanobind/src/nb_combined.cpp" |
        (cd "$stage" && xargs -0 -n 1 -P "$jobs" c++ -std=c++20 -c -fPIC -fvisibility=hidden \
            -fno-strict-aliasing -I"$root" -I"$root/include" -I"$headers" -I"$nanobind/include" \
            -I"$nanobind/ext/robin_map/include")
    c++ -shared "$stage"/*.o -L"$build/lib" -Wl,-rpath,"$build/lib" -lblockwarp \
        -o "$stage/python/blockwarp/_native$suffix"
}

# configure SOURCE NAME CMAKE_FLAG...
configure() {
    "$bin/cmake" -S "$1" -B "$stage/$2" -G Ninja "${@:3}" &>"$work/log" && return
    tail -n 30 "$work/log" >&2
    die "$("$bin/cmake" --version | head -n 1) cannot configure $2"
}

# Only configures: the project with this end's Python, and x265 with the graft.
check_cmake() {
    local tree=$work/x265
    configure . blockwarp -DBLOCKWARP_PYTHON="$bin/python"
    unpack "${BLOCKWARP_X265_TARBALL:-$("$scripts/fetch-source.sh" x265 "$x265_series")}" "$tree"
    provide_stub "$work/deps"
    encoder/graft.sh "$tree"
    PKG_CONFIG_PATH=$work/deps/lib/pkgconfig configure "$tree/source" x265 -DENABLE_HDR10_PLUS=ON
}

run_tests() { "$bin/python" -m pytest -q -p no:cacheprovider -m 'not gpu' "$@"; }

tests=(tests/python/test_package_{arrays,examples,processes,video}.py)
one_ray_test=tests/python/test_package_ray.py::test_the_manuals_example_on_a_ray_of_its_own

prepare oldest
check_cmake
run_tests "${tests[@]}" "$one_ray_test"

prepare newest
check_cmake
run_tests "${tests[@]}"

prepare newest-for-ray
run_tests "$one_ray_test"
