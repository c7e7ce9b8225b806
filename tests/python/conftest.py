"""Puts the built package, and the JPEG tests' tools, on the path."""

import os
import sys
import sysconfig
from pathlib import Path

import pytest

BIN = Path(os.environ.get("BLOCKWARP_BIN", Path(__file__).parents[2] / "build" / "bin")).resolve()
PACKAGE = BIN.parent / "python"
sys.path[:0] = [str(PACKAGE), str(Path(__file__).parents[1] / "jpeg_gpu")]
# For the interpreters that tests start.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE), os.getenv("PYTHONPATH")]))


def pytest_collect_file(file_path, parent):
    """A bundle may hold the package for another Python, which is a skip. None at all fails."""
    built = [module.name for module in PACKAGE.glob("blockwarp/_native.*.so")]
    if built and f"_native{sysconfig.get_config_var('EXT_SUFFIX')}" not in built:
        pytest.skip(f"the package was built for another Python: {built[0]}")
