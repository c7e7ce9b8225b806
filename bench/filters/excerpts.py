"""Excerpts of the test clips as arrays of 4:2:0 frames, and FFmpeg's graphs run over them."""

import os
import resource
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Frames = NDArray[Any]  # Of shape (frames, height * 3 / 2, width): luma, with chroma below it.
Size = tuple[int, int]
PROGRAMS = Path(os.environ.get("BLOCKWARP_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
FFMPEG = str(PROGRAMS / "ffmpeg")
WIDTH, HEIGHT = 640, 360
RAW = ("-f", "rawvideo", "-pix_fmt", "yuv420p")


def output_of(program: str, size: Size, *arguments: str, given: bytes = b"") -> Frames:
    command = [program, "-v", "error", "-filter_threads", "1", *arguments, *RAW, "-"]
    raw = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1] * 3 // 2, size[0])


def luma(frames: Frames) -> Frames:
    return frames[:, : frames.shape[1] * 2 // 3]


def read(name: str, first: int, count: int, size: Size = (WIDTH, HEIGHT)) -> Frames:
    path = Path(os.environ["BLOCKWARP_TEST_DATA"], "video", name)
    graph = f"trim=start_frame={first}:end_frame={first + count},scale={size[0]}:{size[1]}"
    return output_of(FFMPEG, size, "-i", str(path), "-vf", graph, "-fps_mode", "passthrough")


def through(graph: str, frames: Frames, program: str = FFMPEG) -> Frames:
    """The input has 25 frames a second."""
    source = (*RAW, "-s", f"{WIDTH}x{HEIGHT}", "-r", "25", "-i", "-")
    return output_of(program, (WIDTH, HEIGHT), *source, "-vf", graph, given=frames.tobytes())


def cpu_seconds() -> float:
    """Of this process and those that it has run."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
