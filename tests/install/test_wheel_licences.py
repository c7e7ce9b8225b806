"""No wheel is made with a library that may not be passed on beside NVIDIA's runtime."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "wheel_licences.py"


@pytest.mark.skipif(not SCRIPT.exists(), reason="a bundle has no scripts")
@pytest.mark.parametrize(
    ("library", "reason"),
    [("libavutil", "is not under the LGPL"), ("libx265", "its licence is not in")],
)
def test_the_gpl_libraries_of_the_build_are_refused(ffmpeg, tmp_path, library, reason):
    built = next((ffmpeg.path.parents[1] / "lib").glob(f"{library}.so.*"))
    (tmp_path / "blockwarp.libs").mkdir()
    (tmp_path / "blockwarp.libs" / f"{library}-0123abcd.so").symlink_to(built)
    result = subprocess.run(
        [sys.executable, SCRIPT, tmp_path, tmp_path], capture_output=True, text=True, check=False
    )
    assert result.returncode == 1
    assert reason in result.stderr
