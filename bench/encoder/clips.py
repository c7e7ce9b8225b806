"""The clips that x265 is measured on. encoder/fitting/material.py must use none of them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Clip:
    name: str
    source: Path | None  # None for the generated screen recording.
    frames: int
    filters: str = "null"


def unseen_clips(folder: Path) -> list[Clip]:
    flower = folder / "cactus_flower_720p.264"
    grain = "trim=start_frame=200,noise=c0s=8:c1s=4:c2s=4:allf=t"
    return [
        Clip("flower", flower, 100),
        Clip("cockatoo, 4:4:4", folder / "cockatoo_720p_444.mp4", 80),
        Clip("roof, 10 bits", folder / "roof_pan_1080p10.mp4", 60),
        Clip("still camera", folder / "talking_head_1080p.mp4", 100),
        Clip("sensor noise", folder / "noisy_starlight.mp4", 44),
        Clip("added grain", flower, 60, grain),
        Clip("screen", None, 80, "format=yuv420p"),
    ]


def write_excerpt(clip: Clip, ffmpeg: Path, path: Path) -> None:
    source, pixels = ["-i", str(clip.source)], b""
    if not clip.source:
        import screen

        size = f"{screen.WIDTH}x{screen.HEIGHT}"
        source = ["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-i", "-"]
        pixels = b"".join(screen.frames(clip.frames))
    cut = ["-vf", clip.filters, "-frames:v", str(clip.frames), "-fps_mode", "passthrough"]
    command = [str(ffmpeg), "-v", "error", *source, *cut, "-strict", "-1", str(path)]
    subprocess.run(command, input=pixels, check=True)
