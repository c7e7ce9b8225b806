"""Excerpts of the test clips as arrays of 4:2:0 frames, and FFmpeg's graphs run over them."""

import os
import resource
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Frames = NDArray[Any]  # Of shape (frames, HEIGHT * 3 / 2, WIDTH): luma, with chroma below it.
FFMPEG = str(Path(__file__).resolve().parents[2] / "build/bin/ffmpeg")
WIDTH, HEIGHT = 640, 360
RAW = ("-f", "rawvideo", "-pix_fmt", "yuv420p")


def output_of(program: str, *arguments: str, given: bytes = b"") -> Frames:
    command = [program, "-v", "error", "-filter_threads", "1", *arguments, *RAW, "-"]
    raw = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT * 3 // 2, WIDTH)


def read(name: str, first: int, count: int) -> Frames:
    path = Path(os.environ["BLOCKWARP_TEST_DATA"], "video", name)
    graph = f"trim=start_frame={first}:end_frame={first + count},scale={WIDTH}:{HEIGHT}"
    return output_of(FFMPEG, "-i", str(path), "-vf", graph, "-fps_mode", "passthrough")


def through(graph: str, frames: Frames, program: str = FFMPEG) -> Frames:
    """The input has 25 frames a second."""
    source = (*RAW, "-s", f"{WIDTH}x{HEIGHT}", "-r", "25", "-i", "-")
    return output_of(program, *source, "-vf", graph, given=frames.tobytes())


def cpu_seconds() -> float:
    """Of this process and those that it has run."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
