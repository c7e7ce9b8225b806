"""Short clips, and an x265 whose every stream is checked against its own reconstruction."""

import os
from dataclasses import dataclass
from functools import cache

import pytest


@dataclass
class Encoded:
    stream: bytes
    log: str

    @property
    def warnings(self):
        return [line for line in self.log.splitlines() if "[warning]: gpu-me" in line]


@pytest.fixture(scope="session")
def clip(ffmpeg, tmp_path_factory):
    """A pan over a test pattern that fades in, then cuts to another."""
    folder = tmp_path_factory.mktemp("clips")

    @cache
    def make(size="200x136", pixel_format="yuv420p", frames=14):
        width, height = size.split("x")
        path = folder / f"{size}-{pixel_format}-{frames}.y4m"
        pan = f"format=yuv444p,crop={width}:{height}:5*n:3*n"
        first = f"testsrc2=640x480,{pan},fade=in:0:6,trim=end_frame={frames - 4}"
        second = f"mandelbrot=640x480:maxiter=99:start_scale=1,{pan}"
        graph = f"{first}[a];{second}[b];[a][b]concat,format={pixel_format}"
        ffmpeg("-lavfi", graph, "-frames:v", frames, "-strict", "-1", path)
        return path

    return make


@pytest.fixture
def encode(x265, ffmpeg, tmp_path):
    def run(source, options="", mode="prune", backend="cpu", program=x265, environment=None):
        stream, reconstruction = tmp_path / "out.hevc", tmp_path / "reconstruction.yuv"
        graft = ["--gpu-me", mode, "--gpu-me-backend", backend] if mode else []
        log = program(
            *("--preset", "slow", *options.split(), *graft),
            *("--input", source, "--output", stream, "--recon", reconstruction),
            env={**os.environ, **(environment or {})},
            cwd=tmp_path,
        ).stderr
        raw = ("-fps_mode", "passthrough", "-f", "rawvideo", "-")
        decoded = ffmpeg("-err_detect", "explode", "-i", stream, *raw, text=False).stdout
        assert decoded
        assert decoded == reconstruction.read_bytes()
        return Encoded(stream.read_bytes(), log)

    return run
