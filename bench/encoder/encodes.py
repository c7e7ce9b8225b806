"""Runs x265 on excerpts of clips, and measures each encode's size, quality and time."""

import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import NotRequired, TypedDict

from clips import Clip, write_excerpt

CRFS = (22, 27, 32, 37)
THREADS = 4
# VMAF is slow, so it takes every seventh frame, which falls on every type of picture in turn.
VMAF_STEP = 7


@dataclass(frozen=True)
class Setting:
    preset: str
    parameters: str = ""  # As in FFmpeg's -x265-params.

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.preset, *self.parameters.split(":")]))


class Encode(TypedDict):
    clip: str
    setting: str
    crf: int
    bytes: int
    psnr_y: float
    psnr_yuv: float
    ssim: float  # Of luma, in dB.
    vmaf: NotRequired[float]
    cpu_seconds: float  # Of the whole process.


@dataclass
class Run:
    log: str
    cpu_seconds: float
    wall_seconds: float


def run(command: list[str | Path]) -> Run:
    start = time.monotonic()
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        assert process.stderr
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    # An encode that fell back to x265's own search measures nothing.
    if status != 0 or "[warning]: gpu-me" in log:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{log}")
    return Run(log, usage.ru_utime + usage.ru_stime, time.monotonic() - start)


class Encoder:
    """Holds the decoded excerpts in a temporary folder. `judge` is an ffmpeg with libvmaf."""

    def __init__(self, programs: Path, backend: str, judge: Path | None) -> None:
        self.programs, self.backend, self.judge = programs, backend, judge
        self.ffmpeg: list[str | Path] = [programs / "ffmpeg", "-hide_banner", "-nostats", "-y"]
        self.scratch = tempfile.TemporaryDirectory(prefix="blockwarp-")
        self.folder = Path(self.scratch.name)

    def excerpt(self, clip: Clip) -> Path:
        return self.folder / (re.sub(r"\W", "-", clip.name) + ".y4m")

    def encode(self, clip: Clip, setting: Setting, crf: int) -> Encode:
        source = self.excerpt(clip)
        stream = self.folder / f"{source.stem} {setting.name} {crf}.hevc"
        with source.open("rb") as file:
            depth = 10 if b"p10" in file.readline() else 8
        options = f"--no-progress --no-info --preset {setting.preset} --crf {crf} --frame-threads 1"
        options += f" --pools {THREADS} --output-depth {depth} --gpu-me-backend {self.backend}"
        options += "".join(f" --{pair}" for pair in setting.parameters.split(":") if pair)
        result = run([self.programs / "x265", *options.split(), source, "--output", stream])

        # Pairs frames by number, and compares samples whatever range the stream is tagged with.
        same = "setpts=N/TB,setrange=tv"
        graph = f"[0]{same}[a];[1]{same},split={3 if self.judge else 2}[b][c]"
        graph += "[d]" * bool(self.judge) + ";[a][b]psnr[e];[e][c]ssim"
        graph += f"[f];[f][d]libvmaf=n_subsample={VMAF_STEP}" * bool(self.judge)
        inputs: list[str | Path] = ["-threads", "1", "-i", stream, "-i", source]
        meter = [self.judge or self.ffmpeg[0], "-nostats", "-filter_complex_threads", "1", *inputs]
        log = run([*meter, "-lavfi", graph, "-f", "null", "-"]).log
        luma, all_planes = re.findall(r"PSNR y:([\d.]+) .*average:([\d.]+)", log)[-1]
        encode = Encode(
            clip=clip.name,
            setting=setting.name,
            crf=crf,
            bytes=stream.stat().st_size,
            psnr_y=float(luma),
            psnr_yuv=float(all_planes),
            ssim=float(re.findall(r"SSIM Y:[\d.]+ \(([\d.]+)\)", log)[-1]),
            cpu_seconds=round(result.cpu_seconds, 3),
        )
        if self.judge:
            encode["vmaf"] = float(re.findall(r"VMAF score: ([\d.]+)", log)[-1])
        return encode

    def encode_all(self, clips: list[Clip], settings: Iterable[Setting]) -> list[Encode]:
        """Keeps every core busy, so that all encodes meet the same competition."""
        cores = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(math.ceil(cores * 3 / 4)) as pool:
            list(
                pool.map(
                    lambda c: write_excerpt(c, self.programs / "ffmpeg", self.excerpt(c)), clips
                )
            )
            jobs = [(clip, setting, crf) for crf in CRFS for clip in clips for setting in settings]
            encodes = [pool.submit(self.encode, *job) for job in jobs]
            for done, _ in enumerate(as_completed(encodes), 1):
                if done % cores == 0:
                    print(f"{done} of {len(jobs)} encodes", file=sys.stderr)
            return [encode.result() for encode in encodes]

    def frames_per_second(self, source: Path, frames: int, setting: Setting) -> float:
        """FFmpeg's whole run as a user would start it: decoding, start-up and every core."""
        parameters = ":".join(filter(None, [setting.parameters, f"gpu-me-backend={self.backend}"]))
        loop: list[str | Path] = ["-stream_loop", "-1", "-i", source, "-frames:v", str(frames)]
        codec = ["-c:v", "libx265", "-preset", setting.preset, "-x265-params", parameters]
        result = run([*self.ffmpeg, *loop, *codec, "-crf", "24", self.folder / "looped.mp4"])
        return frames / result.wall_seconds
