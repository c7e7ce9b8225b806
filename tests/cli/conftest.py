"""Small clips of every kind, and ways to look into what the command wrote."""

import functools
import json

import numpy as np
import pytest
from footage import moving_picture


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def files(tmp_path):
    return lambda: sorted(path.name for path in tmp_path.iterdir())


@pytest.fixture
def make(ffmpeg):
    return functools.partial(moving_picture, ffmpeg)


@pytest.fixture
def pan():
    """y4m of a 70x50 texture. Each block is 3 px left of and 2 px below its previous place."""

    def y4m(frames=4):
        texture = np.random.default_rng(1).integers(0, 256, (250, 370), dtype=np.uint8)
        views = (texture[200 - 2 * n :, 3 * n :][:50, :70] for n in range(frames))
        header = b"YUV4MPEG2 W70 H50 F25:1 Ip A1:1 Cmono\n"
        return header + b"".join(b"FRAME\n" + view.tobytes() for view in views)

    return y4m


@pytest.fixture
def streams(ffprobe):
    def probe(name):
        text = ffprobe("-count_frames", "-show_streams", "-of", "json", f"file:{name}").stdout
        return json.loads(text)["streams"]

    return probe


@pytest.fixture
def times(ffprobe):
    def probe(name):
        text = ffprobe("-select_streams", "V", "-show_frames", "-of", "json", name).stdout
        return [float(frame["pts_time"]) for frame in json.loads(text)["frames"]]

    return probe


@pytest.fixture
def pixels(ffmpeg):
    """All samples of a video, as a player would show it."""

    def decode(name, pixel_format="rgb24"):
        raw = ffmpeg(
            *("-i", name, "-fps_mode", "passthrough", "-pix_fmt", pixel_format),
            *("-f", "rawvideo", "-"),
            text=False,
        )
        return np.frombuffer(raw.stdout, np.uint8).astype(int)

    return decode
