"""Runs x265 on excerpts of clips, and measures each encode's size, quality and time."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

CRFS = (22, 27, 32, 37)
LIBRARY_TIME = re.compile(r"hints for (\d+) of \1 .* spent ([\d.]+) s of CPU time in blockwarp")


@dataclass(frozen=True)
class Clip:
    name: str
    source: Path
    frames: int
    filters: str = "null"


@dataclass(frozen=True)
class Setting:
    preset: str
    parameters: str = ""  # As in FFmpeg's -x265-params.
    label: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.preset, *self.parameters.split(":"), self.label]))

    @property
    def is_hinted(self) -> bool:
        return "gpu-me=" in self.parameters


class Encode(TypedDict):
    clip: str
    setting: str
    crf: int
    bytes: int
    psnr_y: float
    psnr_yuv: float
    cpu_seconds: float


@dataclass
class Run:
    log: str
    cpu_seconds: float
    wall_seconds: float


def run(command: list[str | Path], environment: Mapping[str, str] | None = None) -> Run:
    start = time.monotonic()
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        env={**os.environ, **(environment or {})},
    ) as process:
        assert process.stderr
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{log}")
    return Run(log, usage.ru_utime + usage.ru_stime, time.monotonic() - start)


def hinted_seconds(setting: Setting, result: Run) -> float:
    """The CPU time that went to blockwarp. An encode that fell back measures nothing."""
    if not setting.is_hinted:
        return 0
    summary = LIBRARY_TIME.search(result.log)
    if not summary:
        sys.exit(f"{setting.name} did not have hints for every picture:\n{result.log}")
    return float(summary[2])


class Encoder:
    """Holds the decoded excerpts in a temporary folder."""

    def __init__(self, programs: Path, backend: str) -> None:
        self.ffmpeg: list[str | Path] = [programs / "ffmpeg", "-hide_banner", "-nostats", "-y"]
        self.x265 = programs / "x265"
        self.backend = backend
        # With one thread, all the CPU back end's time is on x265's threads, where it is counted.
        # x265's streams differ a little with the size of its pool, with or without hints.
        self.threads = 1 if backend == "cpu" else 4
        self.scratch = tempfile.TemporaryDirectory(prefix="blockwarp-")
        self.folder = Path(self.scratch.name)

    def excerpt(self, clip: Clip) -> Path:
        path = self.folder / f"{clip.name}.y4m"
        if not path.exists():
            frames = ["-frames:v", str(clip.frames), "-fps_mode", "passthrough"]
            run([*self.ffmpeg, "-i", clip.source, "-vf", clip.filters, *frames, path])
        return path

    def cpu_seconds(self, source: Path, setting: Setting, *arguments: str | Path) -> float:
        command: list[str | Path] = [self.x265, "--no-progress", "--no-info", "--input", source]
        command += ["--preset", setting.preset, "--gpu-me-backend", self.backend]
        command += ["--pools", str(self.threads), "--frame-threads", "1"]
        command += [f"--{pair}" for pair in setting.parameters.split(":") if pair]
        result = run([*command, *arguments], setting.environment)
        return result.cpu_seconds - hinted_seconds(setting, result)

    def tare(self, setting: Setting) -> float:
        """What the process takes to start and end, which for a GPU's driver is a fixed cost."""
        path = self.folder / "tare.y4m"
        path.write_bytes(b"YUV4MPEG2 W64 H64 F25:1 C420\nFRAME\n" + bytes(64 * 96))
        return min(self.cpu_seconds(path, setting, "--output", os.devnull) for _ in range(2))

    def encode(self, clip: Clip, setting: Setting, crf: int, tare: float) -> Encode:
        source = self.excerpt(clip)
        stream = self.folder / f"{clip.name} {setting.name} {crf}.hevc"
        seconds = self.cpu_seconds(source, setting, "--crf", str(crf), "--output", stream)
        # Pairs frames by number, and compares samples whatever range the stream is tagged with.
        same = "setpts=N/TB,setrange=tv"
        graph = f"[0]{same}[a];[1]{same}[b];[a][b]psnr"
        inputs: list[str | Path] = ["-threads", "1", "-i", stream, "-i", source]
        log = run([*self.ffmpeg, *inputs, "-lavfi", graph, "-f", "null", "-"]).log
        luma, all_planes = re.findall(r"PSNR y:([\d.]+) .*average:([\d.]+)", log)[-1]
        return Encode(
            clip=clip.name,
            setting=setting.name,
            crf=crf,
            bytes=stream.stat().st_size,
            psnr_y=float(luma),
            psnr_yuv=float(all_planes),
            cpu_seconds=round(seconds - tare, 3),
        )

    def encode_all(
        self, clips: Iterable[Clip], settings: Iterable[Setting], crfs: Iterable[int] = CRFS
    ) -> list[Encode]:
        """Keeps every core busy, so that all encodes meet the same competition."""
        tares = [self.tare(Setting("ultrafast", mode)) for mode in ("", "gpu-me=vectors")]
        jobs = [(clip, setting, crf) for clip in clips for crf in crfs for setting in settings]
        effort = {"veryslow": 16, "slower": 8, "slow": 3}
        jobs.sort(
            key=lambda job: effort.get(job[1].preset, 1) * self.excerpt(job[0]).stat().st_size,
            reverse=True,
        )
        cores = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(max(cores * 3 // 4, 1) if self.threads > 1 else cores) as pool:
            encodes = [
                pool.submit(self.encode, clip, setting, crf, tares[setting.is_hinted])
                for clip, setting, crf in jobs
            ]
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
        hinted_seconds(setting, result)
        return frames / result.wall_seconds
