#!/usr/bin/env bash
# Installs the last commit's Python package as a user would, and uses it outside the checkout.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
"$scripts/install.sh" build python

work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"

step "Installing the Python package with pip"
python3 -m venv venv
# These settings only let ccache find the objects that ./dev has compiled.
CC=${CC:-cc} CXX=${CXX:-c++} \
    TMPDIR=$work CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 CMAKE_BUILD_PARALLEL_LEVEL=$jobs \
    SKBUILD_BUILD_DIR=build CMAKE_ARGS="$(echo -DCMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER=ccache \
    -DBLOCKWARP_CUDA_ARCHITECTURES=native -DBLOCKWARP_WERROR="${BLOCKWARP_WERROR:-OFF}")" \
    venv/bin/pip install --quiet --no-cache-dir \
    "blockwarp[video] @ git+file://localhost$root@$(git -C "$root" rev-parse HEAD)"

step "Running the example with it"
venv/bin/python -I "$root/examples/motion.py"
venv/bin/python -I - <<'END'
import importlib.metadata, importlib.resources, pathlib, sys
import blockwarp

assert blockwarp.__version__ == importlib.metadata.version("blockwarp")
assert importlib.resources.files("blockwarp").joinpath("py.typed").is_file()
maps = pathlib.Path("/proc/self/maps").read_text().splitlines()
loaded = [line for line in maps if "libblockwarp" in line]
assert loaded and all(sys.prefix in line for line in loaded), loaded
END
