#!/usr/bin/env python3
"""Measures x265 with and without gpu-me, and prints JSON for summarise.py."""

import argparse
import dataclasses
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from clips import Clip, unseen_clips
from encodes import Encoder, Setting

PRUNE = "gpu-me=prune"
FILTERED = f"{PRUNE}:gpu-me-filter=1"
SETTINGS = (
    Setting("slow"),
    Setting("slow", "gpu-me=vectors"),
    Setting("slow", PRUNE),
    Setting("slow", FILTERED),
    Setting("slow", f"{FILTERED}:gpu-me-haste=4"),
    Setting("medium"),
    Setting("medium", PRUNE),
    Setting("veryslow"),
    Setting("veryslow", PRUNE),
)
LOOPED_FRAMES = {"slow": 200, "medium": 500}
LOOPED_RUNS = 3


def describe_machine(programs: Path, backend: str) -> str:
    listing = subprocess.check_output([programs / "blockwarp", "devices", "--json"])
    usable = {d["backend"]: d["name"] for d in reversed(json.loads(listing)) if d["usable"]}
    if backend not in usable:
        sys.exit(f"--backend {backend}: not usable here; see `blockwarp devices`")
    return f"{usable[backend]} and {len(os.sched_getaffinity(0))} cores of {usable['cpu']}"


def wall_clock(encoder: Encoder, source: Path, preset: str) -> list[float]:
    """Median frames/s without and with prune. Runs take turns, so a busy host slows both alike."""
    pair = (Setting(preset), Setting(preset, PRUNE))
    rates = [
        [encoder.frames_per_second(source, LOOPED_FRAMES[preset], setting) for setting in pair]
        for _ in range(LOOPED_RUNS)
    ]
    return [round(statistics.median(runs), 2) for runs in zip(*rates, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    root = Path(__file__).resolve().parents[2]
    programs = root / "bin" if (root / "bin").is_dir() else root / "build" / "bin"
    parser.add_argument("--programs", type=Path, default=programs, help="the folder of x265")
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--vmaf", type=Path, help="an ffmpeg that has the filter libvmaf")
    parser.add_argument("--frames", type=int, help="of each clip; 44 to 100 by default")
    parser.add_argument("--presets", nargs="+", default=list(LOOPED_FRAMES), help="or veryslow")
    parser.add_argument("clips", nargs="*", type=Path, help="in place of BLOCKWARP_TEST_DATA's")
    arguments = parser.parse_args()

    looped = None
    if arguments.clips:
        clips = [Clip(path.stem, path, 60) for path in arguments.clips]
    elif data := os.environ.get("BLOCKWARP_TEST_DATA"):
        clips = unseen_clips(Path(data, "video"))
        looped = Path(data, "video/talking_head_1080p.mp4")
    else:
        parser.error("name some clips, or set BLOCKWARP_TEST_DATA")
    clips = [dataclasses.replace(clip, frames=arguments.frames or clip.frames) for clip in clips]
    programs = arguments.programs.resolve()
    chosen = [setting for setting in SETTINGS if setting.preset in arguments.presets]

    encoder = Encoder(programs, arguments.backend, arguments.vmaf)
    timed = [preset for preset in LOOPED_FRAMES if preset in arguments.presets]
    results = {
        "machine": describe_machine(programs, arguments.backend),
        "frames": {clip.name: clip.frames for clip in clips},
        "wall_clock": {p: wall_clock(encoder, looped, p) for p in timed} if looped else {},
    }
    encodes = map(json.dumps, encoder.encode_all(clips, chosen))
    print(json.dumps(results)[:-1] + ', "encodes": [\n' + ",\n".join(encodes) + "\n]}")


if __name__ == "__main__":
    main()
