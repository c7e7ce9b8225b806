"""Each pixel format is searched and drawn on as it is, with no conversion."""

import re
from pathlib import Path

import numpy as np
import pytest
from synthetic import GRAY, MATCHING, RGB, YUV, checksums, depth_of, noisy, pan

WIDTH, HEIGHT = 64, 48


def luma_of(name, frame):
    """The samples that docs/ffmpeg.md says are searched, read straight from a raw frame."""
    depth = depth_of(name)
    samples = np.frombuffer(frame, "<u2" if depth > 8 else "u1").astype(np.int64)
    if name.startswith("p"):
        samples >>= 16 - depth
    if name in RGB:
        order = re.match("0?[argb]+0?", name)[0]
        planes = (
            samples.reshape(len(order), -1) if "p" in name else samples.reshape(-1, len(order)).T
        )
        r, g, b = (planes[order.index(channel)] for channel in "rgb")
        samples = (77 * r + 150 * g + 29 * b + 128) >> 8
    return samples[: WIDTH * HEIGHT].reshape(HEIGHT, WIDTH) >> max(depth - 12, 0)


@pytest.mark.parametrize("name", GRAY + YUV + RGB)
def test_luma_is_searched_at_its_true_depth(run, rows_of, raw_clip, name):
    channels = [noisy(pan(WIDTH, HEIGHT, 2, seed=seed)) for seed in range(3)]
    source = raw_clip(np.stack(channels, axis=-1), name)
    data = Path("clip.raw").read_bytes()
    before, after = (luma_of(name, half) for half in np.frombuffer(data, "u1").reshape(2, -1))
    match = np.pad(before, 4, mode="edge")[4 - 2 :, 4 + 3 :][:HEIGHT, :WIDTH]
    expected = abs(after - match).reshape(3, 16, 4, 16).sum(axis=(1, 3))

    rows = rows_of(source, f"{MATCHING}:range=4:block=16")
    assert len(rows) == 12
    for row in rows:
        assert (row["mv_x"], row["mv_y"]) == (3, -2)
        assert row["distortion"] == expected[int(row["y"]) // 16, int(row["x"]) // 16]


@pytest.mark.parametrize("name", YUV + RGB)
def test_overlays_have_the_same_colour_in_every_format(run, raw_clip, name):
    frames = np.stack([pan(WIDTH, HEIGHT, 2, mv=(7, -2))] * 3, axis=-1)

    def mean_colour(name):
        graph = f"gpu_me={MATCHING}:range=8:block=16:draw=flow,scale,format=rgb24"
        pixels = run(raw_clip(frames, name), graph, "-f", "rawvideo", "-", text=False).stdout
        return np.frombuffer(pixels, "u1").reshape(2, -1, 3)[1].mean(axis=0)

    expected = mean_colour("rgb24")
    assert np.ptp(expected) > 20
    assert mean_colour(name) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize("name", ["yuyv422", "pal8", "yuv420p10be", "rgb565le", "grayf32le"])
def test_other_formats_are_converted_by_ffmpeg(run, clip, name):
    assert len(checksums(run(clip(), f"format={name},gpu_me=draw=arrows"))) == 4
