"""Pictures and clips with known motion, and the command's rows to hold the package's against."""

import csv
import re
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]


def examples_of(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def texture(height=96, width=128, channels=(), seed=1):
    """Random patches of 4x4, which match in one place only."""
    coarse = np.random.default_rng(seed).integers(0, 256, (height // 4, width // 4, *channels))
    return coarse.repeat(4, 0).repeat(4, 1).astype(np.uint8)


def pair(channels=()):
    """The first is the second moved 3 to the right and 2 up, so its vectors are (-3, 2)."""
    reference = texture(channels=channels)
    return np.roll(reference, (-2, 3), (0, 1)), reference


def same_blocks(one, other):
    return len(one.blocks) > 0 and one.blocks.tobytes() == other.blocks.tobytes()


def make_clip(ffmpeg, path, *encoding, frames=12):
    ffmpeg(
        "-f", "lavfi", "-i", "testsrc2=160x96:r=25", "-frames:v", frames, *encoding, f"file:{path}"
    )
    return path


def assert_rows_are_the_dumps(rows, dump):
    with open(dump) as file:
        expected = list(csv.DictReader(file))
    assert list(expected[0]) == list(rows.dtype.names)
    for name in rows.dtype.names:
        column = np.array([row[name] for row in expected])
        if name == "part_mode":
            np.testing.assert_array_equal(rows[name], column)
        else:
            np.testing.assert_allclose(rows[name], column.astype(float), 0, 1e-6, err_msg=name)
