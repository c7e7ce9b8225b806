"""Dense flow, confidence and the camera's motion, as the filter gives them out."""

import json
from pathlib import Path

import numpy as np
import pytest
from synthetic import PRINT_METADATA, pan, read_metadata, texture

WIDTH, HEIGHT = 192, 128
INSIDE = np.s_[16:-16, 16:-16]


def shifted(dx):
    """Two frames; the second is at x + dx in the first, by any fraction of a pixel."""
    spectrum = np.fft.rfft(texture(WIDTH, HEIGHT))
    cycles = np.fft.rfftfreq(WIDTH)
    spectrum *= np.exp(-((cycles / 0.25) ** 2))
    moved = spectrum * np.exp(2j * np.pi * cycles * dx)
    return [np.fft.irfft(one).round().astype(np.uint8) for one in (spectrum, moved)]


def read_flo(name):
    return np.fromfile(name, "<f4", offset=12).reshape(HEIGHT, WIDTH, 2)


def test_flo_and_npy_are_finer_than_a_quarter_pixel(run, clip):
    for name in "a.flo", "a.npy":
        run(clip(shifted(1.375)), f"gpu_me=dump={name}")
    flow = read_flo("a.flo")
    assert np.abs(flow[INSIDE] - (1.375, 0)).mean() < 0.03
    np.testing.assert_array_equal(np.load("a.npy")[1], flow[::4, ::4])


@pytest.mark.parametrize("options", ["dense=0", "block=8", "goal=coding", "dense=1:block=8"])
def test_the_blocks_vectors_are_the_way_back(run, clip, rows_of, options):
    run(clip(shifted(1.375)), f"gpu_me=dump=a.flo:{options}")
    flow = read_flo("a.flo")
    for row in rows_of(clip(shifted(1.375)), options):
        x, y, w, h = (int(row[name]) for name in "xywh")
        assert (flow[y : y + h, x : x + w] == (row["mv_x"], row["mv_y"])).all()


def test_the_command_writes_the_same_dense_flow(run, clip, blockwarp):
    run(clip(shifted(1.375)), "gpu_me=dump=a.flo", "-c:v", "ffv1", "clip.mkv")
    blockwarp("me", "clip.mkv", "--dump", "b.flo")
    assert Path("a.flo").read_bytes() == Path("b.flo").read_bytes()


@pytest.mark.parametrize(("direction", "frame", "sign"), [("prev", 1, 1), ("next", 0, -1)])
def test_the_camera_is_in_the_metadata_and_the_jsonl(run, clip, direction, frame, sign):
    run(clip(pan(frames=2)), f"gpu_me=dir={direction}:dump=a.jsonl,{PRINT_METADATA}")
    cameras = [json.loads(line)["camera"] for line in Path("a.jsonl").read_text().splitlines()]
    assert cameras == [one["camera"] for one in read_metadata()]
    assert cameras[1 - frame] == [0] * 6
    corners = np.reshape(cameras[frame], (2, 3)) @ [[0, 127], [0, 95], [1, 1]]
    np.testing.assert_allclose(corners.T, [(3 * sign, -2 * sign)] * 2, atol=0.05)


def drawn(run, source, options):
    raw = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    picture = run(source, f"format=rgb24,gpu_me={options}", *raw, text=False).stdout
    return np.frombuffer(picture, np.uint8).reshape(-1, HEIGHT, WIDTH, 3).astype(int)


@pytest.mark.parametrize(("direction", "frame"), [("prev", 1), ("next", 0)])
def test_dense_flow_is_drawn_in_the_blocks_colours_but_finer(run, clip, direction, frame):
    dense, blocks = (
        drawn(run, clip(shifted(1.375)), f"dir={direction}:draw=flow:dense={dense}")[frame]
        for dense in ("auto", 0)
    )
    assert 0 < np.abs(dense - blocks)[INSIDE].max() <= 8
    assert (dense[..., 2] > dense[..., 0] + 100).all()  # To the left is cyan.


def test_confidence_is_bright_where_there_is_something_to_match(run, clip, rows_of):
    frames = shifted(2)
    for frame in frames:
        frame[:64] = 128
    rows = rows_of(clip(frames), "block=16")
    assert max(row["confidence"] for row in rows if row["y"] < 48) == 0
    assert 0.7 < np.median([row["confidence"] for row in rows if row["y"] >= 64]) <= 1
    red = drawn(run, clip(frames), "draw=confidence:block=16")[1, ..., 0]
    assert red[:48].max() < 50 < 180 < np.median(red[64:])


def test_two_heat_maps_are_refused(run, clip):
    assert "take one" in run(clip(), "gpu_me=draw=cost+confidence", check=False).stderr
