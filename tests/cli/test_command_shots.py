"""`blockwarp shots` lists the shots of clips whose cuts are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HEADER = "shot,first_frame,last_frame,start,end"


def shot(seed, frames, size=(192, 128)):
    """Gray frames of a slow pan over a scene that only `seed` settles."""
    spots = np.random.default_rng(seed).integers(0, 256, (16, 32), dtype=np.uint8)
    scene = Image.fromarray(spots).resize((256, 128), Image.Resampling.BICUBIC)
    return [scene.crop((2 * n, 0, 2 * n + 192, 128)).resize(size) for n in range(frames)]


def saved(pictures):
    for number, picture in enumerate(pictures):
        picture.save(f"in{number}.png")
    return "in%d.png"


@pytest.fixture
def shots(blockwarp):
    def rows(*arguments):
        header, *lines = blockwarp("shots", *arguments).stdout.splitlines()
        assert header == HEADER
        return [tuple(map(float, line.split(","))) for line in lines]

    return rows


def test_every_shot_is_a_row_and_ends_where_the_next_begins(blockwarp):
    result = blockwarp("shots", saved(shot(1, 5) + shot(2, 3) + shot(3, 4)))
    assert result.stdout.splitlines() == [
        HEADER,
        "0,0,4,0.000000,0.200000",
        "1,5,7,0.200000,0.320000",
        "2,8,11,0.320000,0.480000",
    ]
    assert result.stderr.endswith("3 shots\n")


def test_one_picture_is_one_shot(shots):
    assert shots(saved(shot(1, 1))) == [(0, 0, 0, 0, 0.04)]


def test_times_follow_a_variable_rate(ffmpeg, shots):
    slowing = ("-vf", "setpts=N*N", "-fps_mode", "vfr", "-c:v", "ffv1")
    ffmpeg("-i", saved(shot(1, 3) + shot(2, 3)), *slowing, "in.mkv")
    assert shots("in.mkv") == [(0, 0, 2, 0, 0.36), (1, 3, 5, 0.36, 1.04)]


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_the_cuts_are_those_of_the_default_search(blockwarp, shots, threshold):
    clip = saved(shot(1, 3) + shot(2, 3))
    blockwarp("me", clip, "--cut-threshold", threshold, "--dump", "mv.jsonl")
    frames = map(json.loads, Path("mv.jsonl").read_text().splitlines())
    cuts = [frame["frame"] for frame in frames if frame["scene_cut"]]
    assert threshold > 0 or cuts == [1, 2, 3, 4, 5]
    assert [row[1] for row in shots(clip, "--cut-threshold", threshold)] == [0, *cuts]


def deepened(picture):
    return Image.fromarray(np.asarray(picture).astype(np.uint16) * 257)


@pytest.mark.parametrize(
    "change",
    [lambda p: p.resize((144, 96)), lambda p: p.resize((384, 256)), deepened],
    ids=["smaller", "larger", "deeper"],
)
@pytest.mark.parametrize(("seed", "firsts"), [(1, [0]), (2, [0, 3])])
def test_a_new_size_or_depth_is_a_cut_only_with_a_new_scene(shots, change, seed, firsts):
    clip = saved(shot(1, 3) + [change(picture) for picture in shot(seed, 6)[3:]])
    assert [row[1] for row in shots(clip)] == firsts


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("in%d.png --cut-threshold 2", 2), ("in%d.png --range 4", 2), ("no.mp4", 1)],
)
def test_a_failure_prints_no_table(blockwarp, arguments, status):
    saved(shot(1, 2))
    result = blockwarp("shots", *arguments.split(), check=False)
    assert (result.returncode, result.stdout) == (status, "")
